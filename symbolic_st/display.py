"""Lets results print themselves. This holds the one import that goes against the order of the packages."""

import os


class Displayable:
    """A result of which `explain` can make a document."""

    def __str__(self) -> str:
        from symbolic_st.explain.display import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from symbolic_st.explain.display import as_html

        return as_html(self)

    def _save_figure(self, path: str | os.PathLike[str]) -> None:
        from symbolic_st.explain.display import save_figure

        save_figure(self, path)

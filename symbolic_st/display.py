"""Lets results print themselves. This holds the one import that goes against the order of the packages."""

import os


class Displayable:
    """A result of which `explain` can make a document."""

    def __str__(self) -> str:
        from symbolic_st.explain.dispatch import written

        return written(self, "text")

    def latex(self, *, fragment: bool = True, digits: int | None = None) -> str:
        """The whole result as LaTeX, to paste into a paper. Its first line names the packages that it needs.

        With `fragment=False` it is a document that compiles. For a game or the values of an index, `digits` rounds the
        numbers to so many significant digits, and marks with ≈ each that this changes.
        """
        from symbolic_st.explain.dispatch import written

        return written(self, "latex", for_paper=True, digits=digits, fragment=fragment)

    def markdown(self, *, fragment: bool = True, digits: int | None = None) -> str:
        """The same as `latex`, in Markdown as GitHub renders it. With `fragment=False` it has a title."""
        from symbolic_st.explain.dispatch import written

        return written(self, "markdown", for_paper=True, digits=digits, fragment=fragment)

    def _repr_html_(self) -> str:
        from symbolic_st.explain.dispatch import written

        return written(self, "html", fragment=True)

    def _save_figure(self, path: str | os.PathLike[str]) -> None:
        from symbolic_st.explain.dispatch import save_figure

        save_figure(self, path)

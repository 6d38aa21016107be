"""Lets results print themselves. This holds the one import that goes against the order of the packages."""


class Displayable:
    """A result that the renderers in `explain` know how to show."""

    def _render(self, medium: str) -> str:
        from symbolic_st.explain.display import render

        return render(self, medium)

    def __str__(self) -> str:
        return self._render("text")

    def _repr_html_(self) -> str:
        return self._render("html")

"""What a model's game was made from, so that the oracle can make its neighbours."""

from dataclasses import dataclass
from typing import Any

from symbolic_st.exact.convert import Floats
from symbolic_st.games.models.backgrounds import RowWeights
from symbolic_st.games.models.groups import Groups


@dataclass(frozen=True, eq=False, kw_only=True)
class Setup:
    """The arguments of `from_trees` or of `from_model`."""

    model: Any
    is_trees: bool
    x: Any
    background: Any
    count: int
    """The number of background rows."""
    weights: RowWeights | None
    output: int | None
    outputs: int
    """How many there are to choose from."""
    groups: Groups | None
    link: str | None = None
    sample: int | None = None
    seed: int = 0
    floats: Floats = "binary"
    batch_size: int = 2**15


class HasSetup:
    setup: Setup | None = None

    def __getstate__(self) -> dict[str, object]:
        """A game can be pickled even if its model cannot."""
        return vars(self) | {"setup": None}

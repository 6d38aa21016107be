"""What a model's game was made from, so that the oracle can make its neighbours."""

from dataclasses import dataclass
from typing import Any

from symbolic_st.exact.convert import Floats
from symbolic_st.games.roster import Player
from symbolic_st.models.inputs import Groups, RowWeights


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
    columns: list[Player]
    groups: Groups | None
    link: str | None = None
    sample: int | None = None
    seed: int = 0
    floats: Floats = "binary"
    batch_size: int = 2**15

    @property
    def grouped_columns(self) -> dict[Player, Player] | None:
        """The player of each column, if there are groups."""
        owners = {column: group for group, members in (self.groups or {}).items() for column in members}
        return {column: owners.get(column, column) for column in self.columns} if owners else None


class HasSetup:
    setup: Setup | None = None

    def __getstate__(self) -> dict[str, object]:
        """A game can be pickled even if its model cannot."""
        return vars(self) | {"setup": None}

"""A game of trees in which some features come as one player."""

from collections.abc import Iterator
from fractions import Fraction

from symbolic_st.models.trees.products import Factors, Products


def grouped(products: Products, owners: list[int]) -> Products:
    """The features of one player are present or absent together, so in each product their factors multiply."""

    def merged() -> Iterator[tuple[Fraction, Factors]]:
        for group, weight, factors in products.members:
            by_owner: dict[int, tuple[int, int]] = {}
            for feature, absent, present in factors:
                absent_so_far, present_so_far = by_owner.get(owners[feature], (1, 1))
                by_owner[owners[feature]] = absent_so_far * absent, present_so_far * present
            joined = tuple((owner, *pair) for owner, pair in by_owner.items())
            yield Fraction(weight, products.denominators[group]), joined

    return Products.of(merged())

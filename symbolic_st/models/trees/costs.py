"""Forecasts for a game of trees, in seconds. A term is one coalition within one product."""

import math

from symbolic_st.models.trees.batches import fits_batch, term_count
from symbolic_st.models.trees.products import Products


def of_values(products: Products, n: int, order: int, count: int) -> float:
    """A batch is paid for in full, however few of its values are looked up."""
    seconds = 1e-5 * count
    for size, asked in _sizes(products, n, order, count):
        terms, coalitions = term_count(products, size), math.comb(n, size)
        if fits_batch(products, n, size):
            sums = min(terms, coalitions * len(products.denominators))
            seconds += 7e-7 * terms + 2e-4 * len(products.blocks) + 6e-6 * (sums * asked // coalitions)
        else:
            seconds += 3e-6 * products.factors + 1e-5 * (terms * asked // coalitions)
    return seconds


def of_counting(products: Products, n: int, order: int, count: int) -> float:
    """Each coalition looks at every product. Its g_S, with which the count is compared, is written out too."""
    terms = sum(
        term_count(products, size) * asked // math.comb(n, size) for size, asked in _sizes(products, n, order, count)
    )
    return 3e-6 * products.factors + count * (1e-4 + 2e-7 * products.factors) + 1.5e-5 * terms


def _sizes(products: Products, n: int, order: int, count: int) -> list[tuple[int, int]]:
    """Each size that some product holds, with the most coalitions of that size that can be among those asked for."""
    return [(size, min(count, math.comb(n, size))) for size in range(min(order, products.depth) + 1)]

"""What the forecasts of compact games share. All are in seconds, as in `forecast.py`."""


def bounded(count: int) -> float:
    """A count as a float. One that is cut off here is still far past any time limit."""
    return float(min(count, 10**30))


def product_seconds(bits: float) -> float:
    """To multiply two integers of about this length, and add the product to a sum."""
    return 7e-8 + 2e-10 * bits + 4e-13 * bits**2


def weighing_seconds(n: int, order: int, count: int, rows: float = 1, bits: float | None = None) -> float:
    """To make an index's weights, and apply them to `count` results of so many rows of integers each.

    The integers have about n bits, unless `bits` says otherwise.
    """
    weights = min(count, order + 1) * n * 4e-6
    return weights + bounded(count) * (2e-5 + rows * (5e-6 + n * product_seconds(n if bits is None else bits)))

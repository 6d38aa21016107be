import matplotlib
import pytest

import symbolic_st as sst
from examples import gallery

GAME = sst.games.from_dividends({"a": 1, ("a", "b", "c"): 1})


def test_the_gallery_page_of_a_real_model_is_not_stale(tmp_path):
    assert gallery.stale(gallery.forest, tmp_path) == []


def test_a_frame():
    frame = sst.shapley_taylor(GAME, 2).to_frame()
    assert [str(cell) for cell in frame.iloc[-1]] == ["('b', 'c')", "2", "1/3", str(1 / 3)]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("index", ["STII", "SII", "FBII"])
def test_shapiq_plots_our_values_and_they_read_back(index):
    matplotlib.use("Agg")
    values = sst.interactions(GAME, index, 2).to_shapiq()
    assert sst.oracle.check(GAME, values).compared == 7 + (values.baseline_value != values[()])
    sst.oracle.assert_matches(GAME, values)
    assert values.plot_stacked_bar(show=False)[1].patches
    with pytest.raises(sst.InputError, match="symbols"):
        sst.shapley_taylor(sst.games.generic(2), 1).to_shapiq()


def test_a_waterfall_starts_at_the_value_of_nobody_and_ends_at_that_of_everybody():
    values = sst.interactions(sst.games.from_vector([10, 11, 12, 16], "binary"), "SII", 1).to_shapiq()
    assert values.baseline_value == 10
    assert values.baseline_value + values[(0,)] + values[(1,)] == 16

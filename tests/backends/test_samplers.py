from pathlib import Path

import pytest

import symbolic_st as sst
from audits.estimators_page import exact_mean
from audits.samplers import EXACT_MEANS, SAMPLERS

PAGE = (Path(__file__).parents[2] / "docs/findings-estimators.md").read_text(encoding="utf-8")
pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.mark.parametrize("name", EXACT_MEANS)
def test_the_permutation_samplers_are_unbiased(name):
    said = exact_mean(name)
    assert said.startswith("unbiased") and said in PAGE


@pytest.mark.parametrize(
    ("name", "verdict"),
    [("shapiq OwenSamplingSV", "wrong"), ("shapiq KernelSHAP", "consistent"), ("shap KernelExplainer", "consistent")],
)
def test_the_audit_gives_what_the_page_says(name, verdict):
    assert sst.oracle.audit_estimator(*SAMPLERS[name]).verdict == verdict
    assert f"| {name.split()[1]} | SV | {verdict} |" in PAGE


def test_the_example_on_the_page_shows_the_bias():
    exec(PAGE.split("```python")[1].split("```")[0], {})  # noqa: S102

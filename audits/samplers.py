"""The samplers of shapiq and shap, as estimators."""

from collections.abc import Callable
from typing import Any

import numpy as np


def of_shapiq(name: str, **options: Any) -> Callable[..., Any]:
    """Those of single players take no order."""

    def estimator(value_function: Any, n: int, order: int, budget: int, rng: np.random.Generator) -> Any:
        from shapiq import approximator

        sizes = {"max_order": order} if order > 1 else {}
        return getattr(approximator, name)(n=n, random_state=rng, **sizes, **options).approximate(
            budget, value_function
        )

    return estimator


def shap_kernel(value_function: Any, n: int, order: int, budget: int, rng: np.random.Generator) -> Any:
    import shap

    explainer = shap.KernelExplainer(value_function, np.zeros((1, n)))
    return explainer.shap_values(np.ones(n), nsamples=budget, l1_reg=False, silent=True)


def shap_sampling(value_function: Any, n: int, order: int, budget: int, rng: np.random.Generator) -> Any:
    import shap

    return shap.SamplingExplainer(value_function, np.zeros((1, n))).shap_values(np.ones(n), nsamples=budget)


def shap_permutation(value_function: Any, n: int, order: int, budget: int, rng: np.random.Generator) -> Any:
    import shap

    explainer = shap.PermutationExplainer(value_function, np.zeros((1, n)), seed=int(rng.integers(2**31)))
    return explainer(np.ones((1, n)), max_evals=budget, silent=True).values[0]


SAMPLERS = {
    "shapiq PermutationSamplingSV": (of_shapiq("PermutationSamplingSV"), "SV"),
    "shapiq PermutationSamplingSII": (of_shapiq("PermutationSamplingSII", index="SII"), "SII"),
    "shapiq PermutationSamplingSTII": (of_shapiq("PermutationSamplingSTII"), "STII"),
    "shapiq OwenSamplingSV": (of_shapiq("OwenSamplingSV"), "SV"),
    "shapiq StratifiedSamplingSV": (of_shapiq("StratifiedSamplingSV"), "SV"),
    "shapiq KernelSHAP": (of_shapiq("KernelSHAP"), "SV"),
    "shapiq UnbiasedKernelSHAP": (of_shapiq("UnbiasedKernelSHAP"), "SV"),
    "shapiq SVARM": (of_shapiq("SVARM"), "SV"),
    "shapiq SVARMIQ": (of_shapiq("SVARMIQ", index="k-SII"), "k-SII"),
    "shapiq SHAPIQ": (of_shapiq("SHAPIQ", index="k-SII"), "k-SII"),
    "shapiq KernelSHAPIQ": (of_shapiq("KernelSHAPIQ", index="k-SII"), "k-SII"),
    "shapiq RegressionFSII": (of_shapiq("RegressionFSII"), "FSII"),
    "shap KernelExplainer": (shap_kernel, "SV"),
    "shap SamplingExplainer": (shap_sampling, "SV"),
    "shap PermutationExplainer": (shap_permutation, "SV"),
}

EXACT_MEANS = {"shapiq PermutationSamplingSV": (8, 1), "shapiq PermutationSamplingSTII": (28, 2)}
"""The budget and the order at which the choices of a sampler are few enough to list."""

"""Backends that use the pools and the settings of real libraries are not blamed for the audit's fork."""

import os

import numpy as np
import pytest
import sklearn
import xgboost
from joblib import Parallel, delayed

from symbolic_st.oracle import audit
from tests.oracle.backends import stii


@pytest.mark.parametrize("kind", ["loky", "threading"])
def test_joblib(kind):
    with Parallel(2, backend=kind) as parallel:

        def backend(*arguments):
            parallel(delayed(abs)(number) for number in range(4))
            return stii(*arguments)

        parallel(delayed(abs)(number) for number in range(4))
        assert audit(backend, "STII", max_players=2)


def test_openmp_and_the_settings_of_scikit_learn():
    rows = np.random.default_rng(0).normal(size=(200, 3))
    model = xgboost.XGBRegressor(n_estimators=2, n_jobs=2).fit(rows, rows[:, 0])

    def backend(*arguments):
        model.predict(rows)
        if not sklearn.get_config()["assume_finite"]:
            os._exit(1)
        return stii(*arguments)

    with sklearn.config_context(assume_finite=True):
        assert audit(backend, "STII", max_players=2)

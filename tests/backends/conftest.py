import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """These tests are only run where the libraries are installed, so a skip can only hide something."""
    report = yield
    if report.skipped:
        report.outcome = "failed"
    return report

"""One way of calling a library, and what its audit is known to show."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.metadata import PackageNotFoundError, version
from typing import Any, Literal

from symbolic_st.oracle.judgement import Audit

Reading = Literal["right", "bug", "documented approximation", "limited precision", "not supported"]


@dataclass(frozen=True)
class Subject:
    library: str
    """The name of its distribution."""
    title: str
    audit: Callable[..., Audit]
    backend: Callable[..., Any]
    """A function at the top of a module, so that a reproducer can import it."""
    options: dict[str, Any] = field(default_factory=dict)
    reading: Reading = "right"
    """How a failure is to be taken. The page is not written if the audit disagrees."""

    def run(self) -> Audit:
        return self.audit(self.backend, **self.options)


def release(library: str) -> str:
    """The library's name and installed version. XGBoost may be installed as xgboost-cpu."""
    try:
        return f"{library} {version(library)}"
    except PackageNotFoundError:
        return f"{library} {version(f'{library}-cpu')}"

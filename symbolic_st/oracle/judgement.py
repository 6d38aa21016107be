"""The public path of the types that the oracle returns."""

from symbolic_st.oracle.audits.estimators.results import BudgetRow, EstimatorAudit
from symbolic_st.oracle.results import Audit, Diagnosis, Entry, Finding, Judgement, ModelJudgement, WeightRow

__all__ = [
    "Audit",
    "BudgetRow",
    "Diagnosis",
    "Entry",
    "EstimatorAudit",
    "Finding",
    "Judgement",
    "ModelJudgement",
    "WeightRow",
]

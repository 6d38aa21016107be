"""The public path of the types that the oracle returns. They are defined in `results`."""

from symbolic_st.oracle.results import Audit, Diagnosis, Entry, Finding, Judgement, ModelJudgement, WeightRow

__all__ = ["Audit", "Diagnosis", "Entry", "Finding", "Judgement", "ModelJudgement", "WeightRow"]

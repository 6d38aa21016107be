"""What a model's one margin stands for. That decides which `output` may name it."""

from enum import Enum, auto


class Margin(Enum):
    TARGET = auto()
    CLASS_1 = auto()
    UNKNOWN = auto()


_OF_CLASS_1 = {
    *("binary", "cross_entropy", "cross_entropy_lambda"),  # LightGBM
    *("binary:logistic", "binary:logitraw", "binary:hinge", "reg:logistic"),  # XGBoost
    *("Logloss", "CrossEntropy"),  # CatBoost
}
_OF_A_TARGET = {
    *("regression", "regression_l1", "huber", "fair", "quantile", "mape", "poisson", "gamma", "tweedie"),  # LightGBM
    *("lambdarank", "rank_xendcg"),
    *("reg:squarederror", "reg:linear", "reg:squaredlogerror", "reg:pseudohubererror", "reg:absoluteerror"),  # XGBoost
    *("reg:quantileerror", "reg:expectileerror", "reg:gamma", "reg:tweedie", "count:poisson"),
    *("survival:cox", "survival:aft", "rank:ndcg", "rank:map", "rank:pairwise"),
    *("RMSE", "MAE", "MAPE", "Quantile", "Expectile", "Huber", "Lq", "LogCosh", "Poisson", "Tweedie"),  # CatBoost
}


def margin_of(objective: str, *, is_wrapped: bool, is_classifier: bool) -> Margin:
    """`objective` is the name that the booster stores: never an alias, and "custom" for a function.

    A scikit-learn wrapper says what a function was for. A bare booster does not.
    """
    if is_classifier or objective in _OF_CLASS_1:
        return Margin.CLASS_1
    if objective in _OF_A_TARGET or (is_wrapped and objective == "custom"):
        return Margin.TARGET
    return Margin.UNKNOWN

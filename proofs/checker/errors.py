"""The one way in which a check fails."""


class Rejected(Exception):
    """A step does not establish its statement. The statement may still be true."""


def require(condition: bool, reason: str) -> None:
    if not condition:
        raise Rejected(reason)

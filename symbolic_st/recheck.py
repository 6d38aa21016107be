"""Check a certificate: python recheck.py CERTIFICATE. This file needs only Python's standard library.

A certificate claims statements about all games that meet some premises. Each is proved by contradiction. Its opposite
is assumed, and split into cases. In each case, multiples of known relations, and squares, add up to something false,
such as 0 > 0. An example shows that some games meet the premises. The program prints what it has checked, and exits
with 0 only if every step is right.

A sum maps terms to exact numbers. A term is "1", or a product such as "F{1}^2*q" of these:

    F{1,3}                   the value of {1, 3} in the game F
    d{1,2}F{3}               a discrete derivative
    SV(1), STII_2(F;1,2)     an index that this file computes; a lone game need not be named
    [a name]                 what the certificate defines, and this program prints
    q                        a real parameter
"""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import combinations
from math import comb, lcm, prod
from typing import Any

Coalition = frozenset[int]
TermSum = dict[str, Fraction]
Polynomial = dict[tuple[str, ...], Fraction]  # Each key lists the factors of a term. They are values and parameters.
Fact = tuple[str, Any]  # "=", ">=" or ">", and a polynomial that is so to 0; or "and" or "or", and a list of facts.

MEMBERS = "((?:[1-9][0-9]*(?:,[1-9][0-9]*)*)?)"


# Reading JSON.


def need(is_so: object, otherwise: str) -> None:
    if not is_so:
        raise ValueError(otherwise)


def fields(record: Any, *names: str) -> list[Any]:
    need(isinstance(record, dict) and sorted(record) == sorted(names), f"expected exactly the fields {names}")
    return [record[name] for name in names]


def unrepeated(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    need(len(dict(pairs)) == len(pairs), "a key is given twice, so a reader may see another claim than is checked")
    return dict(pairs)


def listed(items: Any) -> list[Any]:
    need(isinstance(items, list), "expected a list")
    return list(items)


def number(text: Any) -> Fraction:
    need(isinstance(text, str) and re.fullmatch(r"-?[0-9]+(/[1-9][0-9]*)?", text), f"{text!a} is not an exact number")
    return Fraction(text)


# Polynomials and coalitions.


def added(parts: Iterable[tuple[Fraction | int, Polynomial]]) -> Polynomial:
    total: Polynomial = {}
    for factor, part in parts:
        for term, coefficient in part.items():
            total[term] = total.get(term, 0) + factor * coefficient
    return {term: coefficient for term, coefficient in total.items() if coefficient}


def products(parts: Iterable[tuple[Fraction, Polynomial, Polynomial]]) -> Polynomial:
    """The sum of each number times its two polynomials. It is added up in integers, which is far quicker."""
    scaled = [(factor / a / b, left, right) for factor, *pair in parts for (left, a), (right, b) in [map(whole, pair)]]
    common, rows = lcm(*(factor.denominator for factor, _, _ in scaled)), dict[tuple[str, ...], dict[Any, Any]]()
    for factor, left, right in scaled:
        times = int(factor * common)
        for term, c in left.items():
            row, multiple = rows.setdefault(term, {}), times * c
            for other, d in right.items():
                row[other] = row.get(other, 0) + multiple * d
    sums = added((1, {tuple(sorted(term + other)): c for other, c in row.items()}) for term, row in rows.items())
    return {term: Fraction(c, common) for term, c in sums.items()}


def whole(polynomial: Polynomial) -> tuple[dict[tuple[str, ...], int], int]:
    """A multiple with whole coefficients, and which multiple it is."""
    scale = lcm(*(c.denominator for c in polynomial.values()))
    return {term: c.numerator * (scale // c.denominator) for term, c in polynomial.items()}, scale


def subsets(players: Iterable[int]) -> list[Coalition]:
    members = list(players)
    return [frozenset(chosen) for size in range(len(members) + 1) for chosen in combinations(members, size)]


def braces(coalition: Iterable[int]) -> str:
    return "{" + ",".join(map(str, sorted(coalition))) + "}"


def written(total: TermSum) -> str:
    terms = (str(abs(c)) if term == "1" else term if abs(c) == 1 else f"{abs(c)} {term}" for term, c in total.items())
    signed = " ".join(f"{'-' if c < 0 else '+'} {term}" for term, c in zip(terms, total.values(), strict=True))
    return signed.removeprefix("+ ") or "0"


# The definitions of game theory.


def derivative(game: str, s: Coalition, t: Coalition) -> Polynomial:
    return {(game + braces(t | w),): Fraction((-1) ** len(s - w)) for w in subsets(s)}


def weight(index: str, n: int, s: int, t: int) -> Fraction:
    """That of the derivative in S at T, in the index of S. They have s and t players."""
    if index in ("SV", "SII"):
        return Fraction(1, (n - s + 1) * comb(n - s, t))
    if index in ("BV", "BII"):
        return Fraction(1, 2 ** (n - s))
    order = int(index.removeprefix("STII_"))
    need(s <= order <= n, f"{index} has no value for {s} of {n} players")
    return Fraction(order, n * comb(n - 1, t)) if s == order else Fraction(t == 0)


def conditions(name: str, game: str, n: int) -> Iterator[tuple[str, TermSum]]:
    """Those of a named class: each is a relation, and the sum that has it to 0."""
    everyone = frozenset(range(1, n + 1))

    def values(relation: str, *terms: tuple[int, Iterable[int] | None]) -> tuple[str, TermSum]:
        return relation, {"1" if at is None else game + braces(at): Fraction(factor) for factor, at in terms}

    def derivatives(relation: str, least: int, most: int, sign: int = 1, at_empty: bool = False) -> Iterator[Any]:
        for s in (s for s in subsets(everyone) if least <= len(s) <= most):
            for t in subsets(() if at_empty else everyone - s):
                yield relation, {f"d{braces(s)}{game}{braces(t)}": Fraction(sign)}

    k, _, kind = name.partition("-")
    sign = -1 if name.startswith("sub") else 1
    if name in ("zero-at-empty", "capacity", "simple", "superadditive", "subadditive", "constant-sum"):
        yield values("=", (1, ()))
    if name in ("capacity", "simple"):  # check_proof adds that the values of a simple game are 0 or 1.
        yield values("=", (1, everyone), (-1, None))
    if name in ("monotone", "capacity", "simple"):
        yield from derivatives(">=", 1, 1)
    elif name in ("convex", "submodular"):
        yield from derivatives(">=", 2, 2, sign)
    elif name == "totally-monotone":
        yield from derivatives(">=", 2, n, at_empty=True)
    elif kind == "monotone" and k.isdecimal():
        yield from derivatives(">=", 2, int(k))
    elif kind == "additive" and k.isdecimal():
        yield from derivatives("=", int(k) + 1, n, at_empty=True)
    elif name in ("superadditive", "subadditive"):
        pairs = ((s, t) for s in subsets(everyone) for t in subsets(everyone - s) if s and t and max(s) < max(t))
        yield from (values(">=", (sign, s | t), (-sign, s), (-sign, t)) for s, t in pairs)
    elif name == "symmetric":
        yield from (values("=", (1, s), (-1, range(1, len(s) + 1))) for s in subsets(everyone) if s and max(s) > len(s))
    elif name == "constant-sum":
        yield from (values("=", (1, s), (1, everyone - s), (-1, everyone)) for s in subsets(range(1, n)) if s)
    elif name == "bounded":
        yield from (values(">=", (factor, t), (1, None)) for t in subsets(everyone) for factor in (1, -1))
    else:
        need(name == "zero-at-empty", f"{name!a} is not a known class of games")


# What the terms and formulas of a certificate mean.


class Language:
    def __init__(self, n: int, games: list[str]) -> None:
        self.n, self.games = n, games
        self.meanings: dict[str, Polynomial] = {"1": {(): Fraction(1)}}

    def coalition(self, text: str) -> Coalition:
        members = frozenset(int(member) for member in text.split(",") if member)
        need(braces(members) == "{" + text + "}" and max(members, default=0) <= self.n, f"{{{text}}} is no coalition")
        return members

    def meaning(self, term: str) -> Polynomial:
        if term not in self.meanings:
            self.meanings[term] = self.parse(term)
        return self.meanings[term]

    def factors(self, term: str) -> tuple[Polynomial, Polynomial]:
        """Two whose product is the term."""
        need(term == "1" or "1" not in re.split(r"\*|\^[0-9]+", term), f"{term!a} is not a value of these games")
        if found := re.fullmatch(r"([^*]+)\*(.+)", term):
            return self.meaning(found[1]), self.meaning(found[2])
        if found := re.fullmatch(r"([^^]+)\^([1-9][0-9]*)", term):
            return self.meaning(found[1]), self.meaning(f"{found[1]}^{int(found[2]) - 1}" if found[2] != "1" else "1")
        need(not re.search("[*^]", term), f"{term!a} is not a value of these games")
        return self.meaning("1"), self.meaning(term)

    def parse(self, term: str) -> Polynomial:
        if re.search("[*^]", term):
            return self.expanded({term: Fraction(1)})
        found = re.fullmatch(rf"(?:d\{{{MEMBERS}\}})?([^{{]+)\{{{MEMBERS}\}}", term)
        if found and found[2] in self.games:
            s, t = self.coalition(found[1] or ""), self.coalition(found[3])
            need(not s & t, f"{term!a} is not a derivative")
            return derivative(found[2], s, t)
        found = re.fullmatch(rf"(SV|BV|SII|BII|STII_[1-9][0-9]?)\((?:([^;]+);)?{MEMBERS}\)", term)
        if found and (game := found[2] or ",".join(self.games)) in self.games:
            index, s = found[1], self.coalition(found[3])
            need(len(s) == 1 or (s and index not in ("SV", "BV")), f"{term!a} is not defined")
            others = subsets(set(range(1, self.n + 1)) - s)
            return added((weight(index, self.n, len(s), len(t)), derivative(game, s, t)) for t in others)
        need(term.isidentifier(), f"{term!a} is not a value of these games")
        return {(term,): Fraction(1)}

    def expanded(self, total: TermSum) -> Polynomial:
        return products((coefficient, *self.factors(term)) for term, coefficient in total.items())

    def side(self, record: Any) -> tuple[Polynomial, str]:
        total = {term: number(coefficient) for term, coefficient in record.items()}
        return self.expanded(total), written({term: c for term, c in total.items() if c})

    def formula(self, record: Any, inner: str = "{}") -> tuple[Fact, Fact, str]:
        """What is known if it is true, what is known if it is false, and its text."""
        word, *parts = listed(record)
        if isinstance(word, dict):
            (left, left_text), relation, (right, right_text) = self.side(word), parts[0], self.side(*parts[1:])
            up, down = added([(1, left), (-1, right)]), added([(1, right), (-1, left)])
            same, apart = ("=", up), ("or", [(">", down), (">", up)])
            facts: dict[str, tuple[Fact, Fact]] = {
                "=": (same, apart), ">=": ((">=", up), (">", down)), ">": ((">", up), (">=", down)),
                "!=": (apart, same), "<=": ((">=", down), (">", up)), "<": ((">", down), (">=", up)),
            }  # fmt: skip
            return *facts[relation], f"{left_text} {relation} {right_text}"
        read = [self.formula(part, "({})") for part in parts]
        yes, no, texts = ([each[place] for each in read] for place in range(3))
        if word in ("and", "or"):
            text = f" {word} ".join(map(str, texts)) or str(word == "and").lower()
            return (word, yes), ("or" if word == "and" else "and", no), inner.format(text)
        need((word, len(parts)) in (("if", 3), ("iff", 2)), f"{word!a} does not join {len(parts)} formulas")
        text = ("if {} then {} else {}" if word == "if" else "{} exactly if {}").format(*texts)
        yes, no = [*yes, no[1]], [*no, yes[1]]  # "A exactly if B" is "if A then B else not B".
        true, false = (("or", [("and", [yes[0], each[1]]), ("and", [no[0], each[2]])]) for each in (yes, no))
        return true, false, inner.format(text)


# The rules of proof.


def assumed(name: str, fact: Fact) -> dict[str, Fact]:
    """The parts of an "and" are known by themselves, under their numbers."""
    if fact[0] != "and":
        return {name: fact}
    return {
        key: part for count, each in enumerate(fact[1], 1) for key, part in assumed(f"{name}.{count}", each).items()
    }


def check_step(step: Any, known: dict[str, Fact], language: Language) -> None:
    """Raises `ValueError` unless the step shows that the known facts contradict each other."""
    if "split" in step:
        name, steps = fields(step, "split", "cases")
        need(name in known and known[name][0] == "or", f"{name!a} cannot be split into cases")
        need(len(listed(steps)) == len(known[name][1]), f"{name!a} has {len(known[name][1])} cases")
        for case, inner in zip(known[name][1], steps, strict=True):
            check_step(inner, known | assumed(name, case), language)
        return
    multiples, slack, squares, factors = fields(
        {"squares": [], "products": {}} | step, "multiples", "slack", "squares", "products"
    )
    need(number(slack) >= 0, "the slack, the constant beside the multiples, is negative")
    for name, multiple in multiples.items():
        need(name in known and known[name][0] != "or", f"{name!a} is not among the conditions")
        need(number(multiple) >= 0 or known[name][0] == "=", f"the multiple of {name} is negative")
    parts = [(number(multiple), known[name][1]) for name, multiple in multiples.items()]
    bases = [(number(weight), language.side(total)[0]) for weight, total in listed(squares)]
    quadratic = [(weight, base, base) for weight, base in bases]
    need(all(weight >= 0 for weight, _, _ in quadratic), "the weight of a square is negative")
    for name, total in factors.items():
        need(name in known and known[name][0] == "=", f"{name!a} is not an equation, so it takes no such factor")
        quadratic.append((Fraction(1), known[name][1], language.side(total)[0]))
    is_positive = number(slack) or any(number(multiples[name]) and known[name][0] == ">" for name in multiples)
    is_zero = not added([*parts, (1, products(quadratic)), (number(slack), {(): Fraction(1)})])
    need(is_positive and is_zero, "the multiples do not add up to the statement")


def value(polynomial: Polynomial, point: dict[str, Fraction]) -> Fraction:
    """In the example, each parameter is 0."""
    return Fraction(sum(c * prod(point.get(factor, 0) for factor in term) for term, c in polynomial.items()))


def holds(fact: Fact, point: dict[str, Fraction]) -> bool:
    kind, content = fact
    if kind in ("and", "or"):
        return (all if kind == "and" else any)(holds(part, point) for part in content)
    result = value(content, point)
    return {"=": result == 0, ">=": result >= 0, ">": result > 0}[kind]


def define(name: str, record: Any, language: Language, known: dict[str, Fact], point: dict[str, Fraction]) -> str:
    """A name for a sum, or for an abs, max or min. That is at least, or at most, each operand, and reaches one."""
    need(re.fullmatch(r"\[[^][*^]+\]", name) and name.isprintable(), f"{name!a} is not a name in square brackets")
    if isinstance(record, dict):
        language.meanings[name], text = language.side(record)
        return text
    function, *sides = listed(record)
    need(function in ("max", "min") or (function, len(sides)) == ("abs", 1), f"{name!a} has no known definition")
    read = list(map(language.side, sides))
    operands, texts = [each[0] for each in read], [each[1] for each in read]
    operands += [added([(-1, operands[0])])] if function == "abs" else []
    sign = -1 if function == "min" else 1
    point[name] = sign * max(sign * value(operand, point) for operand in operands)
    language.meanings[name] = {(name,): Fraction(1)}
    gaps = [added([(sign, language.meanings[name]), (-sign, operand)]) for operand in operands]
    is_reached = ("or", [(">=", added([(-1, gap)])) for gap in gaps])
    known |= assumed(name, ("and", [*((">=", gap) for gap in gaps), is_reached]))
    return f"{function}({', '.join(texts)})"


def check_proof(proof: Any) -> Iterator[str]:
    """Yields the lines of the claim, and raises `ValueError` at the first fault."""
    n, games, classes, definitions, premises, example, statements = fields(
        proof, "players", "games", "classes", "definitions", "premises", "example", "statements"
    )
    need(type(n) is int and 1 <= n <= 10, "there must be 1 to 10 players")
    are_names = listed(games) and all(game.isidentifier() for game in games)
    need(are_names and len(set(games)) == len(games), "the games need different names, such as F and G")
    places = [game + braces(t) for game in games for t in subsets(range(1, n + 1))]
    point = dict(zip(places, map(number, fields(example, *places)), strict=True))
    language, known = Language(n, games), dict[str, Fact]()

    yield f"For all games {', '.join(games)} with {n} players" + "".join(f", given {name}" for name in listed(classes))
    for name, game in ((name, game) for name in classes for game in games):
        for relation, total in conditions(name, game, n):
            known[f"{name}: {written(total)}"] = relation, language.expanded(total)
    for place in places if "simple" in classes else []:
        options = (language.expanded({place: Fraction(1), "1": Fraction(-each)}) for each in (0, 1))
        known[f"0 or 1: {place}"] = "or", [("=", option) for option in options]
    for name, record in definitions.items():
        yield f"  where {name} = {define(name, record, language, known, point)}"
    for count, premise in enumerate(listed(premises), 1):
        fact, _, text = language.formula(premise)
        known |= assumed(f"premise {count}", fact)
        yield f"  and {text}"
    for name, fact in known.items():
        need(holds(fact, point), f"the example does not meet {name}")

    need(listed(statements), "nothing is claimed")
    for statement in statements:
        claim, step = fields(statement, "claim", "proof")
        _, opposite, text = language.formula(claim)
        check_step(step, known | assumed("claim", opposite), language)
        yield f"    {text}"


def from_version_1(proof: Any) -> Any:
    """It has only relations. Each is derived from the conditions, and an equation in both directions."""
    *_, premises, _, statements = fields(proof, "players", "games", "classes", "premises", "example", "statements")
    upgraded = []
    for statement in listed(statements):
        left, relation, right, derivations = fields(statement, "left", "relation", "right", "derivations")
        pairs = (fields(derivation, "multiples", "spare") for derivation in listed(derivations))
        steps = [{"multiples": unrepeated([*pair[0].items(), ("claim", "1")]), "slack": pair[1]} for pair in pairs]
        need(len(steps) == {"=": 2, ">=": 1, "<=": 1}[relation], f"{relation} has the wrong number of derivations")
        step = {"split": "claim", "cases": steps} if relation == "=" else steps[0]
        upgraded.append({"claim": [left, relation, right], "proof": step})
    relations: list[Any] = [[*fields(premise, "sum", "relation"), {}] for premise in listed(premises)]
    return proof | {"definitions": {}, "premises": relations, "statements": upgraded}


def check(text: str) -> str:
    """The claim that was checked. Raises `ValueError` unless the certificate proves it."""
    try:
        kind, version, proofs = fields(json.loads(text, object_pairs_hook=unrepeated), "format", "version", "proofs")
        is_known = kind == "symbolic-st/certificate" and type(version) is int and version in (1, 2)
        need(is_known, "not a certificate of version 1 or 2")
        need(listed(proofs), "nothing is claimed")
        proofs = map(from_version_1, proofs) if version == 1 else proofs
        lines = [*(line for proof in proofs for line in check_proof(proof)), "PROVED: the statements above."]
        return "\n".join(lines).encode("ascii", "backslashreplace").decode()  # No letter can pass for another.
    except (TypeError, AttributeError, LookupError, RecursionError) as error:
        raise ValueError(f"a field has the wrong form ({error!a})") from None


if __name__ == "__main__":
    try:
        need(len(sys.argv) == 2, "usage: python recheck.py CERTIFICATE")
        with open(sys.argv[1], encoding="utf-8-sig") as file:
            print(check(file.read()))
    except (OSError, ValueError) as fault:
        sys.exit(f"REJECTED: {fault}")

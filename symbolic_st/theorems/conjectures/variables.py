"""Calculus in a variable of the multilinear extension, on values in which the game's own symbols are only factors."""

import sympy

from symbolic_st.exact.algebra import multiply, power
from symbolic_st.exact.form import Form, total


def by_powers(form: Form, variable: sympy.Symbol) -> dict[int, Form]:
    """The coefficient of each power. Raises `TypeError` if the value is no polynomial in the variable."""
    if not isinstance(variable, sympy.Symbol):
        raise TypeError("only a symbol can be a variable")
    parts: dict[int, list[Form]] = {}
    for term, coefficient in form.coefficients.items():
        rest, exponent = term.as_coeff_exponent(variable)
        if rest.has(variable) or not exponent.is_Integer or exponent < 0:
            raise TypeError(f"the value is no polynomial in {variable}")
        parts.setdefault(int(exponent), []).append(Form({rest: coefficient}))
    return {exponent: total(forms) for exponent, forms in parts.items()}


def substituted(form: Form, variable: sympy.Symbol, value: Form) -> Form:
    return total(multiply(c, power(value, Form.of(j))) for j, c in by_powers(form, variable).items())


def differentiated(form: Form, variable: sympy.Symbol) -> Form:
    return total(multiply(c, Form({variable ** (j - 1): j})) for j, c in by_powers(form, variable).items() if j)


def integrated(form: Form, variable: sympy.Symbol, start: Form, end: Form) -> Form:
    primitive = total(
        multiply(c, Form({variable ** (j + 1): 1})) / (j + 1) for j, c in by_powers(form, variable).items()
    )
    return substituted(primitive, variable, end) - substituted(primitive, variable, start)

"""Does a working's sums the way a student with a calculator would."""

import math
import re

import pytest

from core.text import UNDEFINED


def calculated(expression):
    """None for an expression that has words or symbols in it."""
    if not re.fullmatch(r"(?:[-\d.,+−×/()√²^| ]|(?<=\d)e|C(?=\(\d))+", expression):
        return None
    code = re.sub(r"(?<=\d),(?=\d)", "", expression)
    code = re.sub(r"\|([^|]*)\|", r"abs(\1)", code)
    for sign, python in {"−": "-", "×": "*", "√": "sqrt", "²": "**2", "^": "**"}.items():
        code = code.replace(sign, python)
    try:
        return eval(code, {"sqrt": math.sqrt, "C": math.comb})
    except ZeroDivisionError:
        return math.nan


def check_arithmetic(working):
    """Every line of a chain has to come to the chain's last. Returns how many were checked."""
    chains = []
    for line in working.lines:
        if line.name:
            chains.append([])
        chains[-1].append(line.expression)
    checked = 0
    for *forms, last in chains:
        for value in (value for value in map(calculated, forms) if value is not None):
            if last == UNDEFINED:
                assert math.isnan(value) or abs(value) > 1e3, (forms, last)
            elif not (math.isnan(value) and calculated(last) == 0):
                assert value == pytest.approx(calculated(last), rel=5e-3, abs=6e-4), (forms, last)
            checked += 1
    return checked

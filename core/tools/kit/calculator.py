"""Exact arithmetic. The expression is parsed and never run: eval() cannot be made safe."""

import ast
import operator
import re
import unicodedata
from collections.abc import Callable
from decimal import Context, Decimal, Inexact
from fractions import Fraction

from core.base.texts import Language
from core.tools.definition import Tool, ToolError

MAX_DIGITS = 1000
MAX_BITS = MAX_DIGITS * 10 // 3
NUMBER = re.compile(r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?=\.\d))(?:\.\d*)?(?:e[-+]?\d{1,3}(?!\d))?")
# As people write it, and as Python's parser wants it.
SPELLINGS = {
    r"[$€£₩원]|=?\s*\??$|^=": "",
    r"[\u00d7x·]|\bof\b|의": "*",
    "÷|\u2044": "/",
    "[\u2212\u2013]": "-",
    r"\^": "**",
}


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if (_bits(base) - 1) * abs(exponent) > MAX_BITS or _bits(exponent) > 64:
        raise ToolError("number_too_large", digits=MAX_DIGITS)
    if exponent.denominator == 1:
        return base**exponent.numerator
    if base < 0:
        raise ToolError("not_real")
    if not base and exponent < 0:
        raise ZeroDivisionError
    return Fraction(Context(prec=15).power(_decimal(base, 40), _decimal(exponent, 40)))


OPERATORS: dict[type, Callable[..., Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


def calculate(expression: str, language: Language) -> str:
    numbers: dict[str, Fraction] = {}

    def named(number: re.Match[str]) -> str:
        """Python's own literals are binary, and 0.1 + 0.2 would not be 0.3."""
        numbers[name := f"N{len(numbers)}"] = Fraction(number[0].replace(",", ""))
        return f" {name} "

    # NFKC alone would turn 2² into 22, and 1½ into 11/2.
    written = re.sub("[⁰¹²³⁴-⁹]+", r"**\g<0>", expression)
    written = re.sub(r"(\d*)([¼-¾⅐-⅞])", r"(0\1+\2)", written)
    written = " ".join(unicodedata.normalize("NFKC", written).lower().split())
    for spelling, meaning in SPELLINGS.items():
        written = re.sub(spelling, meaning, written)
    written = re.sub(rf"({NUMBER.pattern})\s*%(?!\s*[\d(])", r"(\1/100)", written)
    try:
        value = _value(ast.parse(NUMBER.sub(named, written).strip(), mode="eval").body, numbers)
    except ZeroDivisionError:
        raise ToolError("division_by_zero") from None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise ToolError("not_arithmetic") from None
    try:
        return f"{Context(4 * MAX_DIGITS, traps=[Inexact]).divide(*value.as_integer_ratio()):f}"
    except Inexact:
        return f"{_decimal(value, 15 + len(str(abs(int(value))))):f}… (= {value})"


def _value(node: ast.expr, numbers: dict[str, Fraction]) -> Fraction:
    match node:
        case ast.Name(name) if name in numbers:
            value = numbers[name]
        case ast.UnaryOp(sign, operand) if type(sign) in OPERATORS:
            value = OPERATORS[type(sign)](_value(operand, numbers))
        case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
            value = Fraction(OPERATORS[type(sign)](_value(left, numbers), _value(right, numbers)))
        case ast.Call(ast.Name("sqrt"), [operand], []):
            value = _power(_value(operand, numbers), Fraction(1, 2))
        case _:
            raise ValueError
    if _bits(value) > MAX_BITS:
        raise ToolError("number_too_large", digits=MAX_DIGITS)
    return value


def _bits(number: Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def _decimal(number: Fraction, digits: int) -> Decimal:
    return Context(digits).divide(*number.as_integer_ratio())


TOOL = Tool(
    "calculator",
    calculate,
    description={
        "en": "Works out arithmetic exactly. Use it for every calculation. Input such as (2+3)*4.",
        "ko": "수식을 정확히 계산한다. 계산은 모두 이 도구로 한다. 입력 예: (2+3)*4",
    },
    example={"en": "1,200 \u00d7 3", "ko": "1,200 \u00d7 3"},
    argument="expression",
)

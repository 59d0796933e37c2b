"""Mathematics in Typst's notation."""

import re

from autograder.documents.formula.parser import Lines, MathGroup, MathNode, MathSign, Scripts
from autograder.documents.formula.symbols import WORDS_WITH_LIMITS

_COMMANDS = {
    "frac": "frac({}, {})",
    "tfrac": "inline(frac({}, {}))",
    "dfrac": "display(frac({}, {}))",
    "binom": "binom({}, {})",
    "sqrt": "sqrt({})",
    "mathrm": "upright({})",
    "mathit": "italic({})",
    "mathbf": "bold(upright({}))",
    "mathbb": "bb({})",
    "mathcal": "cal({})",
    "hat": "hat({})",
    "bar": "macron({})",
    "tilde": "tilde({})",
    "overline": "overline({})",
    "pmod": r"quad\(mod {}\)",
}
_APART = "/**/"  # Ends a name as a space would, but a space next to words would be printed.


def string(text: str) -> str:
    """A Typst string, in which nothing is markup."""
    return '"' + re.sub(r'[\\"]', r"\\\g<0>", text).replace("\n", "\\n") + '"'


def to_typst(formula: MathNode) -> str:
    if isinstance(formula, MathSign):
        return _sign(formula)
    if isinstance(formula, MathGroup):
        inside = _APART.join(map(to_typst, formula.items)) or '""'
        if formula.left or formula.right:
            return f"lr({_character(formula.left)} {inside} {_character(formula.right)})"
        return inside
    if isinstance(formula, Scripts):
        scripts = {"b": formula.below, "t": formula.above}
        named = [f", {place}: {to_typst(script)}" for place, script in scripts.items() if script is not None]
        primes = f", tr: primes(#{formula.primes})" if formula.primes else ""
        return f"attach({to_typst(formula.base)}{primes}{''.join(named)})"
    if isinstance(formula, Lines):
        if formula.cases:
            rows = (" & quad ".join(map(to_typst, row)) for row in formula.rows)
            return f"cases(gap: #0.5em, {', '.join(rows)})"
        return " \\\n".join("&".join(map(to_typst, row)) for row in formula.rows)
    return _COMMANDS[formula.name].format(*map(to_typst, formula.arguments))


def _character(sign: str) -> str:
    return sign if sign.isalnum() or not sign else f"\\u{{{ord(sign):x}}}"


def _sign(sign: MathSign) -> str:
    if sign.kind == "number":
        return sign.text
    if sign.kind == "text":
        return f"upright({string(sign.text)})"
    if sign.kind == "space":
        return f"#h({sign.text}em);"
    if sign.kind == "word":
        return f"op({string(sign.text)}, limits: #{str(sign.text in WORDS_WITH_LIMITS).lower()})"
    if sign.text == "∣":  # As a relation it would let a line end in the middle of P(a | b).
        return '#h(0.22em);class("normal", \\u{2223})#h(0.22em);'
    if sign.text == "mod":
        return 'class("binary", "mod")'
    if sign.text in "|‖" and sign.kind != "ordinary":
        return f"class({string(sign.kind)}, {_character(sign.text)})"
    return _character(sign.text)

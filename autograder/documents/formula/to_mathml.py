"""Mathematics as MathML Core, which browsers set without a script."""

import unicodedata
from collections.abc import Sequence
from html import escape

from autograder.documents.formula.parser import Command, Lines, MathGroup, MathNode, MathSign, Scripts
from autograder.documents.formula.symbols import WORDS_WITH_LIMITS

_THIN_SPACE = '<mspace width="0.17em"></mspace>'
_COMMANDS = {
    "frac": "<mfrac>{}{}</mfrac>",
    "tfrac": '<mfrac displaystyle="false">{}{}</mfrac>',
    "dfrac": '<mfrac displaystyle="true">{}{}</mfrac>',
    "binom": '<mrow><mo>(</mo><mfrac linethickness="0">{}{}</mfrac><mo>)</mo></mrow>',
    "sqrt": "<msqrt>{}</msqrt>",
    "mathrm": '<mrow class="mdp-upright">{}</mrow>',
    "mathit": "{}",
    "mathbf": '<mrow class="mdp-upright mdp-bold">{}</mrow>',
    "hat": '<mover accent="true">{}<mo stretchy="false">ˆ</mo></mover>',
    "bar": '<mover accent="true">{}<mo stretchy="false">¯</mo></mover>',
    "tilde": '<mover accent="true">{}<mo stretchy="false">˜</mo></mover>',
    "overline": '<mrow class="mdp-overline">{}</mrow>',
    "pmod": '<mrow><mspace width="1em"></mspace><mtext>(mod\u00a0</mtext>{}<mtext>)</mtext></mrow>',
}
_ALPHABETS = {"mathbb": "DOUBLE-STRUCK", "mathcal": "SCRIPT"}  # As Unicode names them.
_BEFORE_A_SIGN = ("opening", "binary", "relation", "punctuation")  # A + or - after these has no left side.


def to_mathml(formula: MathNode) -> str:
    """Always one element, as the children of a fraction or a script must be."""
    if isinstance(formula, MathSign):
        return _sign(formula)
    if isinstance(formula, MathGroup):
        left, right = (f"<mo>{escape(sign)}</mo>" if sign else "" for sign in (formula.left, formula.right))
        return f"<mrow>{left}{_joined(formula.items)}{right}</mrow>"
    if isinstance(formula, Scripts):
        return _scripts(formula)
    if isinstance(formula, Lines):
        return _lines(formula)
    if formula.name in _ALPHABETS:
        return _in_alphabet(formula)
    return _COMMANDS[formula.name].format(*map(to_mathml, formula.arguments))


def _kind(formula: MathNode) -> str:
    base = formula.base if isinstance(formula, Scripts) else formula
    return base.kind if isinstance(base, MathSign) else "ordinary"


def _joined(items: Sequence[MathNode]) -> str:
    kinds = ["opening", *map(_kind, items), "closing"]
    pieces = []
    for item, before, kind, after in zip(items, kinds, kinds[1:], kinds[2:]):
        if kind == "binary" and before in _BEFORE_A_SIGN and isinstance(item, MathSign):
            pieces.append(f'<mo lspace="0" rspace="0">{escape(item.text)}</mo>')
            continue
        if kind == "word" and before in ("ordinary", "number", "closing"):
            pieces.append(_THIN_SPACE)
        pieces.append(to_mathml(item))
        if kind == "word" and after != "opening":
            pieces.append(_THIN_SPACE)
    return "".join(pieces)


def _sign(sign: MathSign) -> str:
    text = escape(sign.text)
    if sign.kind == "number":
        return f"<mn>{text}</mn>"
    if sign.kind == "text":
        return (
            "<mtext>" + text.replace(" ", "\u00a0") + "</mtext>"
        )  # Ordinary spaces at its ends are dropped.
    if sign.kind == "space":
        return f'<mspace width="{text}em"></mspace>'
    if sign.kind == "word":
        return f'<mo lspace="0" rspace="0" movablelimits="true">{text}</mo>'
    if sign.kind == "ordinary" and sign.text.isalpha():
        upright = sign.text.isupper() and not sign.text.isascii()  # Capital Greek, as in TeX.
        return f'<mi mathvariant="normal">{text}</mi>' if upright else f"<mi>{text}</mi>"
    if sign.kind in ("ordinary", "opening", "closing"):
        return f'<mo lspace="0" rspace="0" stretchy="false">{text}</mo>'
    return f'<mo stretchy="false">{text}</mo>'


def _scripts(scripts: Scripts) -> str:
    base = scripts.base
    # The prime is drawn raised already, and as a script it would be raised again.
    primed = to_mathml(
        MathGroup([base, MathSign("ordinary", "′" * scripts.primes)]) if scripts.primes else base
    )
    above = "" if scripts.above is None else to_mathml(scripts.above)
    below = "" if scripts.below is None else to_mathml(scripts.below)
    has_limits = isinstance(base, MathSign) and (base.kind == "large" or base.text in WORDS_WITH_LIMITS)
    lower, upper, both = ("munder", "mover", "munderover") if has_limits else ("msub", "msup", "msubsup")
    if not above and not below:
        return primed
    tag = both if above and below else upper if above else lower
    return f"<{tag}>{primed}{below}{above}</{tag}>"


def _lines(lines: Lines) -> str:
    # The empty element gives a sign that starts a cell its left side, and so its usual spacing.
    rows = "".join(
        "<mtr>" + "".join(f"<mtd><mi></mi>{_joined(cell.items)}</mtd>" for cell in row) + "</mtr>"
        for row in lines.rows
    )
    if lines.cases:
        return f'<mrow><mo>{{</mo><mtable class="mdp-cases">{rows}</mtable></mrow>'
    layout = "mdp-aligned" if any(len(row) > 1 for row in lines.rows) else "mdp-gathered"
    return f'<mtable class="{layout}" displaystyle="true">{rows}</mtable>'


def _in_alphabet(command: Command) -> str:
    (argument,) = command.arguments
    items = argument.items if isinstance(argument, MathGroup) else [argument]
    restyled = (
        item._replace(text=_styled(item.text, _ALPHABETS[command.name]))
        if isinstance(item, MathSign)
        else item
        for item in items
    )
    return f'<mrow class="mdp-upright">{_joined(list(restyled))}</mrow>'


def _styled(letter: str, alphabet: str) -> str:
    """The oldest of these letters, such as ℝ, lack the word MATHEMATICAL in their names."""
    name = f"{alphabet} {'CAPITAL' if letter.isupper() else 'SMALL'} {letter.upper()}"
    for full_name in (f"MATHEMATICAL {name}", name):
        try:
            return unicodedata.lookup(full_name)
        except KeyError:
            continue
    return letter

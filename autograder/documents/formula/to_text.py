"""Mathematics as it would be typed: `V_2(s) = max_a Σ_{s'} ...`."""

import re
from collections.abc import Sequence

from autograder.documents.formula.parser import (
    FRACTIONS,
    Command,
    Lines,
    MathGroup,
    MathNode,
    MathSign,
    Scripts,
)

# Terminal fonts have these where they often lack the typographer's forms.
_COMMONER = str.maketrans({"−": "-", "∗": "*", "⋅": "·", "∣": "|", "∑": "Σ", "∏": "Π", "ϵ": "ε", "ϕ": "φ"})
_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "overline": "\u0304", "tilde": "\u0303"}
_ONE_PIECE = re.compile(r"[\d.]+|√\d+|\w(_\w)?!?|[*+-]|\([^()]*\)!?")


def to_text(formula: MathNode, tight: bool = False) -> str:
    """With `tight`, as in a subscript, signs get no spaces around them."""
    if isinstance(formula, MathSign):
        if formula.kind == "space":
            return " " * (0 if float(formula.text) < 0 else 1 + 2 * int(float(formula.text)))
        return formula.text if formula.kind == "text" else formula.text.translate(_COMMONER)
    if isinstance(formula, MathGroup):
        return formula.left + _joined(formula.items, tight) + formula.right
    if isinstance(formula, Scripts):
        base = to_text(formula.base, tight) + "'" * formula.primes
        if _is_fraction(formula.base):
            base = f"({base})"
        above = "" if formula.above is None else _script("^", formula.above, "()")
        below = "" if formula.below is None else _script("_", formula.below, "{}")
        return base + "*" + below if above == "^*" else base + below + above
    if isinstance(formula, Lines):
        rows = [" ".join(to_text(cell) for cell in row).strip() for row in formula.rows]
        return "{ " + "; ".join(rows) + " }" if formula.cases else _aligned(formula)
    return _command(formula, tight)


def _aligned(lines: Lines) -> str:
    width = max((len(to_text(row[0])) for row in lines.rows if len(row) > 1), default=0)
    rows = ([to_text(row[0]).rjust(width), *map(to_text, row[1:])] for row in lines.rows)
    return "\n".join(" ".join(row) for row in rows)


def _script(mark: str, script: MathNode, brackets: str) -> str:
    text = to_text(script, tight=True)
    bare = len(text) == 1 or text.isdigit() or (mark == "_" and text.isalpha())
    return mark + (text if bare else brackets[0] + text + brackets[1])


def _command(command: Command, tight: bool) -> str:
    arguments = [to_text(argument, tight) for argument in command.arguments]
    pieces = [text if _ONE_PIECE.fullmatch(text) else f"({text})" for text in arguments]
    if command.name in FRACTIONS:
        return "/".join(pieces)
    if command.name == "binom":
        return "C({}, {})".format(*arguments)
    if command.name == "sqrt":
        return "√" + pieces[0]
    if command.name == "pmod":
        return f" (mod {arguments[0]})"
    return arguments[0] + _ACCENTS.get(command.name, "")


def _is_fraction(formula: MathNode | None) -> bool:
    return isinstance(formula, Command) and formula.name in FRACTIONS


def _kind(formula: MathNode) -> str:
    base = formula.base if isinstance(formula, Scripts) else formula
    return base.kind if isinstance(base, MathSign) else "ordinary"


def _joined(items: Sequence[MathNode], tight: bool) -> str:
    kinds = ["opening", *map(_kind, items), "closing"]
    apart = ("binary", "relation", "punctuation")
    text = ""
    for index, item in enumerate(items):
        before, kind, after = kinds[index : index + 3]
        piece = to_text(item, tight)
        unary = kind == "binary" and before in (*apart, "opening", "word", "large")
        factor_before = before not in (*apart, "opening", "space", "text", "word", "large")
        factor_after = after not in (*apart, "closing", "space", "text")
        if _is_fraction(item) and (factor_before or factor_after):
            piece = f"({piece})"  # 1/2 x would read as 1/(2x).
        elif piece == "mod" or (kind in ("binary", "relation") and not unary and not tight):
            piece = f" {piece} "
        elif kind == "punctuation" and not tight:
            piece += " "
        elif kind in ("word", "large"):
            called = after == "opening" and isinstance(item, MathSign)
            piece = (" " if factor_before else "") + piece + ("" if called else " ")
        elif isinstance(item, Scripts) and after in ("ordinary", "number") and piece[-1:].isalnum():
            piece += " "  # Or the next symbol would join the script.
        text += piece[1:] if text.endswith(" ") and piece.startswith(" ") else piece
    return text.strip(" ")

"""LaTeX to a tree. What is not in the subset is refused, so whatever parses is safe to hand to TeX."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from autograder.base.text import plain
from autograder.documents.content import TEX_ESCAPES
from autograder.documents.formula.symbols import SIGNS
from autograder.documents.markup import MarkupError

LINES_KEPT_TOGETHER = 12  # A longer display may run on to the next page.
FRACTIONS = ("frac", "tfrac", "dfrac")
_ARGUMENTS = dict.fromkeys((*FRACTIONS, "binom"), 2) | dict.fromkeys(
    ("sqrt", "mathrm", "mathit", "mathbf", "mathbb", "mathcal", "hat", "bar", "tilde", "overline", "pmod"), 1
)
_IGNORED = {rf"\{size}{side}" for size in ("big", "Big", "bigg") for side in ("", "l", "r")} | {
    r"\displaystyle",
    r"\textstyle",
}
_TOKEN = re.compile(r"\s*(\\(?:begin|end)\{\w+\}|\\operatorname\*?|\\[a-zA-Z]+|\\.|\d+(?:\.\d+)?|.|$)")
_UNESCAPES = {escape: sign for sign, escape in TEX_ESCAPES.items()} | {"\\ ": " ", "\\,": " ", "~": " "}
_ESCAPE = "|".join(map(re.escape, _UNESCAPES))
_WORDS = re.compile(rf"\s*\{{((?:{_ESCAPE}|[^\\{{}}$&#%_^~])*)\}}")
_ENDS = ("", "}", "&", "\\\\", r"\right")
_DEEPEST = 40


class MathSign(NamedTuple):
    kind: str  # A key of `SIGNS`' tables, or "number" or "text".
    text: str


class MathGroup(NamedTuple):
    items: "Sequence[MathNode]"
    left: str = ""  # Brackets that grow with what they hold.
    right: str = ""


class Command(NamedTuple):
    name: str
    arguments: "Sequence[MathNode]"


class Scripts(NamedTuple):
    base: "MathNode"
    below: "MathNode | None"
    above: "MathNode | None"
    primes: int


class Lines(NamedTuple):
    rows: Sequence[Sequence[MathGroup]]
    cases: bool = False


MathNode: TypeAlias = MathSign | MathGroup | Command | Scripts | Lines


@lru_cache(maxsize=4096)
def parse(latex: str, display: bool = False) -> MathNode:
    reader = _Reader(plain(latex).replace("\n", " "))
    formula = reader.lines() if display else reader.group()
    reader.expect("")
    if isinstance(formula, Lines) and [len(row) for row in formula.rows] == [1]:
        return formula.rows[0][0]
    return formula


class _Reader:
    def __init__(self, source: str) -> None:
        self.source, self.position, self.depth = source, 0, 0

    def peek(self) -> str:
        match = _TOKEN.match(self.source, self.position)
        return match[1] if match else ""

    def take(self, token: str) -> str:
        self.position = self.source.index(token, self.position) + len(token)
        return token

    def expect(self, token: str) -> None:
        if self.peek() != token:
            raise MarkupError(f"expected {token or 'the end'}, not {self.peek() or 'the end'},", self.source)
        self.take(token)

    def lines(self, cases: bool = False) -> Lines:
        rows = [[self.group()]]
        while (token := self.peek()) in ("&", "\\\\"):
            if self.take(token) == "&":
                rows[-1].append(self.group())
            else:
                rows.append([self.group()])
        return Lines([row for row in rows if any(cell.items for cell in row)], cases)

    def group(self) -> MathGroup:
        items = []
        while (token := self.peek()) not in _ENDS and not token.startswith("\\end{"):
            if token in _IGNORED:
                self.take(token)
            else:
                items.append(self.scripted(MathGroup([]) if token in "^_'" else self.atom()))
        return MathGroup(items)

    def scripted(self, base: MathNode) -> MathNode:
        scripts: dict[str, MathNode] = {}
        primes = 0
        while (token := self.peek()) in ("^", "_", "'"):
            if token in scripts or (token == "'" and "^" in scripts):
                raise MarkupError(f"a second {token} on one symbol", self.source)
            if self.take(token) == "'":
                primes += 1
            else:
                scripts[token] = self.argument()
        return Scripts(base, scripts.get("_"), scripts.get("^"), primes) if scripts or primes else base

    def argument(self) -> MathNode:
        """As in TeX, an argument without braces is a single character."""
        first = self.peek()[:1]
        return MathSign("number", self.take(first)) if first.isdigit() else self.atom()

    def bracket(self) -> str:
        token = self.take(self.peek())
        kind, sign = SIGNS.get(token, ("", token))
        if kind not in ("opening", "closing") and sign not in (".", "|", "‖"):
            raise MarkupError(f"{token or 'the end'} is no bracket", self.source)
        return "" if sign == "." else sign

    def words(self) -> str:
        match = _WORDS.match(self.source, self.position)
        if not match:
            raise MarkupError("only plain words (see `tex_name`) may stand in \\text{}", self.source)
        self.position = match.end()
        return re.sub(_ESCAPE, lambda escape: _UNESCAPES[escape[0]], match[1])

    def atom(self) -> MathNode:
        self.depth += 1
        if self.depth > _DEEPEST:
            raise MarkupError("too much nesting", self.source)
        formula = self.started_by(self.take(self.peek()))
        self.depth -= 1
        return formula

    def started_by(self, token: str) -> MathNode:
        name = token[1:]
        if token in SIGNS:
            return MathSign(*SIGNS[token])
        if token == "{":
            group = self.group()
            self.expect("}")
            return group
        if token == r"\left":
            left, inside = self.bracket(), self.group()
            self.expect(r"\right")
            return MathGroup(inside.items, left, self.bracket())
        if token in (r"\begin{cases}", r"\begin{aligned}"):
            lines = self.lines(cases="cases" in token)
            self.expect(token.replace("begin", "end"))
            return lines
        if token in (r"\text", r"\texttt", r"\textbf"):
            return MathSign("text", self.words())
        if token.startswith(r"\operatorname"):
            return MathSign("word", self.words().replace(" ", ""))
        if token[:1].isdigit():
            return MathSign("number", token)
        if name in _ARGUMENTS and self.peek() != "[":
            return Command(name, [self.argument() for _ in range(_ARGUMENTS[name])])
        if len(token) != 1 or token in "\\{}$&#%_^'":
            raise MarkupError(
                f"{token or 'the end'} is outside our LaTeX subset, or out of place,", self.source
            )
        return MathSign("ordinary", token)

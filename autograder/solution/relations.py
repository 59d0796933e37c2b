"""What a docstring lets students assume of the arguments, such as that one divides another."""

import re
from collections.abc import Collection, Iterator

# Such a clause tells what to do in some case, so that the case must be tested and not left out.
_CONDITIONAL = re.compile(
    r"\b(if|when\w*|while|until|unless|once|whether|otherwise|else|not|never|even for|even with|for|after"
    r"|(may|can|might|could) be)\b|n't",
    re.I,
)
_ASSUMING = re.compile(r"\b(assum|guarantee|precondition|promis)", re.I)
_IS = r"(?:\s*[:,(]\s*|\s+)(?:(?:is|are|must|should|will|be|always|an?|which|int|integer|positive),? )*"
_ORDERS = {
    "<=": r"<=|≤|at most|(?:no|not|never) (?:more|larger|greater|bigger|longer) than"
    r"|(?:does not|never) exceeds?|(?:less|smaller) than or equal to",
    ">=": r">=|≥|at least|(?:no|not|never) (?:less|smaller|fewer) than|(?:greater|larger) than or equal to",
    "<": r"<|(?:strictly )?(?:(?:less|smaller|lower|fewer) than|below)",
    ">": r">|(?:strictly )?(?:(?:greater|larger|bigger|more) than|above)",
}
_EVENLY = r"(?:evenly |exactly )?"
_NUMBER = r"(?<![\w.])-?\d+(?:\.\d+)?"
# An amount that is part of a longer formula says something else.
_NO_FORMULA_BEFORE, _NO_FORMULA_AFTER = r"(?<![-+*/^] )(?<![-+*/^])", r"(?!\w|\.\d| ?[-+*/^] ?\w)"


def _rules(name: str, amount: str) -> Iterator[tuple[str, str]]:
    """Each pattern, with the Python for it. The second amount is looked ahead to, as in `1 <= k <= n`."""
    x, y = f"({name})", f"({amount})"
    yield rf"{x}{_IS}{_EVENLY}(?:divides?|(?:divisor|factor) of) {_EVENLY}{y}", "{1} % {0} == 0"
    yield rf"{x}{_IS}{_EVENLY}(?:(?:whole |exact )?multiple of|divisible by) {y}", "{0} % {1} == 0"
    yield rf"{x} ?% ?{y} ?==? ?0", "{0} % {1} == 0"
    yield rf"{x}{_IS}even\b(?! (?:if|when|though))", "{0} % 2 == 0"
    yield rf"{x}{_IS}odd\b", "{0} % 2 == 1"
    yield rf"{x}{_IS}power of (?:two|2)\b", "{0} & ({0} - 1) == 0"
    yield (
        rf"{x}{_IS}(?:in |from |between )\[?{y}(?: ?\.\.\.? ?| to | and |, ?(?=[^)\]]*\])){y}",
        "{1} <= {0} <= {2}",
    )
    yield rf"{x}{_IS}in \[{y}, ?{y}\)", "{1} <= {0} < {2}"
    yield rf"{x}{_IS}in range\({y}\)", "0 <= {0} < {1}"
    yield rf"{x} and {x}{_IS}(?:different|distinct|differ)\b", "{0} != {1}"
    yield rf"{x} ?!= ?{y}", "{0} != {1}"
    for sign, words in _ORDERS.items():
        yield rf"{y}(?:{_IS})?(?:{words}) ?(?={y})", f"{{0}} {sign} {{1}}"


def _clauses(text: str) -> list[str]:
    plain = re.sub(r"(?:the )?(?:length of|number of) `?(\w+)`?", r"len(\1)", text).replace("`", "")
    return [" ".join(each.split()) for each in re.split(r"[.;](?:\s|$)|\n\s*\n|\n(?=\s*\w+ ?[:(])", plain)]


def _in_clause(clause: str, numbers: Collection[str], tables: Collection[str]) -> Iterator[str]:
    terms = [*map(re.escape, numbers), *(rf"len\({re.escape(table)}\)" for table in tables)]
    name = rf"(?<![\w.\[|])(?:{'|'.join(terms)})(?![\w\[(])"
    amount = rf"{_NO_FORMULA_BEFORE}(?:{name}|{_NUMBER})(?: ?[-+] ?\d+)?{_NO_FORMULA_AFTER}"
    for pattern, python in _rules(name, amount):
        for found in re.finditer(pattern, clause):
            rest = f"{clause[: found.start()]} {clause[found.end() :]}"
            is_assumed = _ASSUMING.search(clause[: found.start()]) or not _CONDITIONAL.search(rest)
            if is_assumed and re.search(name, relation := python.format(*found.groups())):
                yield relation


def stated_relations(text: str, numbers: Collection[str], tables: Collection[str]) -> list[str]:
    """As Python, in the names of those arguments."""
    clauses = _clauses(text) if numbers or tables else []
    return list(dict.fromkeys(each for clause in clauses for each in _in_clause(clause, numbers, tables)))


def unread_assumption(text: str, numbers: Collection[str], tables: Collection[str]) -> str:
    """A clause that ties two numbers together in a way that we cannot follow."""
    for clause in _clauses(text):
        named = set(re.findall(r"\w+", clause)) & set(numbers) - {"a"}
        if _ASSUMING.search(clause) and len(named) > 1:
            followed = set(re.findall(r"\w+", " ".join(_in_clause(clause, numbers, tables))))
            if named - followed:
                return clause
    return ""

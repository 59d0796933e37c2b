"""What a docstring lets students assume of the arguments, such as that one divides another."""

import re
from collections.abc import Collection, Iterator

# With such words around it, a relation is a case to handle, which must be tested and not left out.
_CASE_BEFORE = re.compile(
    r"\b(iff?|when\w*|while|until|unless|once|whether|cases?|handles?|not|never)\b"
    r"|n't|\b(for|after|or) $",
    re.I,
)
_CASE_AFTER = re.compile(
    r"^\s*(:|->|(gives|means|yields|returns|raises|if|when|unless|or)\b)"
    r"|\b(otherwise|else|allowed|possible)\b"
)
_ASSUMING = re.compile(r"(?<!not )(?<!n't )(?<!never )\b(assum|guarantee|precondition|promis)", re.I)
_ASIDE = re.compile(r"(?<!in) \(((?:[^()]|\(\w+\))*[a-z<>%] (?:[^()]|\(\w+\))*)\)")
_FILLER = r"is|are|must|should|will|be|always|an?|which|int|integer|positive"
_IS = rf"(?: \(\w+\))?(?:\s*[:,(]\s*|\s+)(?:(?:{_FILLER}),? )*"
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
        rf"{x}{_IS}(?:in |from |between )\[?{y}(?: to | and |, ?(?=[^)\]]*\])){y}",
        "{1} <= {0} <= {2}",
    )
    yield rf"{x}{_IS}in \[{y}, ?{y}\)", "{1} <= {0} < {2}"
    yield rf"{x}{_IS}in range\({y}\)", "0 <= {0} < {1}"
    yield rf"{x} and {x}{_IS}(?:different|distinct|differ)\b", "{0} != {1}"
    yield rf"{x} ?!= ?{y}", "{0} != {1}"
    for sign, words in _ORDERS.items():
        yield rf"{y}(?:{_IS})?(?:{words}) ?(?={y})", f"{{0}} {sign} {{1}}"


def _clauses(text: str) -> list[str]:
    """What stands in brackets is a clause of its own."""
    plain = re.sub(r"(?:the )?(?:length of|number of) `?(\w+)`?", r"len(\1)", text).replace("`", "")
    plain = re.sub(r"\b[Ff]or (?=\w+ in )", "", re.sub(r" ?\.\.\.? ?", " to ", plain))
    sentences = [
        " ".join(each.split()) for each in re.split(r"[.;](?:\s|$)|\n\s*\n|\n(?=\s*\w+ ?[:(])", plain)
    ]
    return [clause for each in sentences for clause in (_ASIDE.sub("", each), *_ASIDE.findall(each))]


def _in_clause(clause: str, numbers: Collection[str], tables: Collection[str]) -> Iterator[str]:
    terms = [*map(re.escape, numbers), *(rf"len\({re.escape(table)}\)" for table in tables)]
    name = rf"(?<![\w.\[|])(?:{'|'.join(terms)})(?![\w\[(])"
    amount = rf"{_NO_FORMULA_BEFORE}(?:{name}|{_NUMBER})(?: ?[-+*] ?(?:{name}|\d+))?{_NO_FORMULA_AFTER}"
    for pattern, python in _rules(name, amount):
        for found in re.finditer(pattern, clause):
            before, after = clause[: found.start()], clause[max(found.end(), found.end(found.re.groups)) :]
            is_a_case = _CASE_BEFORE.search(before) or _CASE_AFTER.search(after)
            is_assumed = _ASSUMING.search(before) or not is_a_case
            amounts = [
                f"({each})" if "%" in python and re.search(r".[-+*]", each) else each
                for each in found.groups()
            ]
            if is_assumed and re.search(name, relation := python.format(*amounts)):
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

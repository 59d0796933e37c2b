"""What a file's text demands of a function, beyond the right result on ordinary inputs."""

import re
from collections.abc import Sequence

from autograder.solution.entry import Declared
from autograder.solution.prose import described
from autograder.solution.relations import stated_relations, unread_assumption
from autograder.solution.source import SolutionFile

_LEFT_ALONE = re.compile(
    r"(\b(not|never|without)|n't)\b[\w ]{0,20}\b(modif|mutat|chang|alter|overwrit|touch)|\bnot in.place"
    r"|\b(unchanged|unmodified|untouched|left alone|read.only)\b|\bleave\b[\w ]{0,25}\balone"
    r"|\b(left|leave|stays?|remains?)\b[\w ]{0,25}\b(as (it|they) (was|were|is|are)|intact)",
    re.I,
)
_A_NEW_ONE = re.compile(
    r"\ba (new|fresh) (numpy )?(array|dict|list|table|vector|matrix)|\breturns? a copy", re.I
)
_ANY_ARGUMENT = re.compile(r"\b(inputs?|arguments?|args|original|caller|passed)\b", re.I)
_OF_ENTRIES = re.compile(r"\b(until|when|once|if|stops?|other|entries|entry|states|rows|rest)\b", re.I)
_TIE = re.compile(
    r"\b(ties?|tied|tie-?break\w*|equally good)\b|\ball (the )?(best|greedy|optimal|maximi)"
    r"|\b(best|greedy|maxim\w+)( \w+){0,3} (share|split)\b",
    re.I,
)
_LEFT_OPEN = re.compile(r"\b(any|arbitrar\w*|may|can|like|however|either|fine|free|e\.g)\b", re.I)
_ONE_OR_ALL = re.compile(r"\bor (share|split|spread|pick|choose|take|give)\b", re.I)
_RANDOM_TIES = re.compile(
    r"\bties?\b( \w+){0,4} (at )?random|\brandom(ly)? (break\w* )?tie|random\w* (\w+ ){0,4}(tied|ties)\b",
    re.I,
)
_TIE_RULES = {
    "first": r"\b(first|lowest|smallest|earliest|earlier|leftmost|lower|smaller)\b",
    "last": r"\b(last|latest|rightmost)\b|\b(highest|largest|higher|larger)[ -](action[ -])?(ind|number)",
    "shared": r"\b(share[ds]?|split|evenly|equally(?! good)|all (the )?(best|greedy|optimal|maxim|tied))",
}
_FLAG, _NOTHING = (
    r"\b(done|terminated)\b",
    r"\b(nothing|no (future|further|more|value|reward|bootstrap)|ignor|not bootstrap|dropped)",
)
_ENDS = (
    r"\b(episode (is over|ends|has ended|terminates)|ends the episode|(worth|value( is)?|counts as) (0|zero))"
)
_ABSORBING = re.compile(
    r"absorb|self.(loop|transition)|(loops?|returns?|leads?) (back )?to (it|them)sel|frozen", re.I
)
_OVERFLOW = re.compile(r"overflow|numerically (stable|safe)|numerical stability", re.I)
_IMPOSSIBLE = re.compile(r"(positive|non-?zero|zero).probabilit|probability (0|zero)\b(?!\.\d)", re.I)
_A_NUMBER = re.compile(
    r"[-\d.e]+\.\.[-\d.e]+|(size|index|count) of .*|\w+_count|sweeps|horizon|window|(next_)?(state|action)"
)
_A_SEQUENCE = re.compile(r"episodes? of|[a-z_ ]+\[")


def _sentences(text: str) -> list[str]:
    return [
        " ".join(each.split()) for each in re.split(r"(?<=[.;!])\s|\n\s*\n|\n(?=\s*(?::\w|\w+ ?[:(]))", text)
    ]


def _near(one: str, other: str, text: str) -> bool:
    return bool(re.search(rf"{one}[^.]{{0,80}}{other}|{other}[^.]{{0,80}}{one}", text, re.I))


def _numbers_and_tables(declared: Declared) -> tuple[list[str], list[str]]:
    """Among the arguments that are drawn. Rates are left out: their ranges are set apart."""
    texts = {place[-1]: text for place, text in declared.lines() if place[0] != "after"}
    return (
        [name for name, text in texts.items() if _A_NUMBER.fullmatch(text)],
        [name for name, text in texts.items() if _A_SEQUENCE.match(text)],
    )


class Stated:
    """Only what students are shown counts: a docstring, a notebook's text, and the opening of the file."""

    def __init__(self, source: SolutionFile, name: str) -> None:
        self.source, self.own = source, source.said_of(name, with_comments=False)
        owner = name.rpartition(".")[0]
        self.text = f"{self.own}\n\n{source.said_of(owner)}\n\n{source.preamble}"
        self._about_arguments = "\n\n".join(
            source.said_of(each, with_comments=False) for each in (name, owner, f"{owner}.__init__")
        )

    def left_alone(self, names: Sequence[str]) -> list[str]:
        """Those of these arguments that must not be changed."""

        def forbids(text: str) -> list[str]:
            return [
                each for each in _sentences(text) if _LEFT_ALONE.search(each) and not _OF_ENTRIES.search(each)
            ]

        if _A_NEW_ONE.search(self.own) or any(map(_ANY_ARGUMENT.search, forbids(self.text))):
            return list(names)
        named = set(re.findall(r"\w+", " ".join(forbids(self.own))))
        return [name for name in names if name in named or forbids(described(name, self.own))]

    def tie_rule(self) -> str:
        for sentence in filter(_TIE.search, _sentences(self.text)):
            if _RANDOM_TIES.search(sentence):
                return (
                    ""
                    if _LEFT_OPEN.search(sentence) or re.search(r"\b(not|never|or)\b", sentence)
                    else "random"
                )
            rules = [rule for rule, words in _TIE_RULES.items() if re.search(words, sentence, re.I)]
            if _LEFT_OPEN.search(sentence) or _ONE_OR_ALL.search(sentence):
                return ""
            if rules:
                return rules[0]
        return ""

    def explains_done(self, passes_values: bool) -> bool:
        """Where terminals are said to absorb, only the values that are passed in could show it ignored."""
        text = self.source.text + self.source.notes
        if _ABSORBING.search(text):
            return passes_values and _near(_FLAG, _NOTHING, text)
        return _near(_FLAG, _NOTHING, text) or _near(_FLAG, _ENDS, text)

    def asks_for_replacing_traces(self) -> bool:
        said = [each for each in _sentences(self.own) if re.search(r"\breplacing\b", each, re.I)]
        return bool(said) and not any(_LEFT_OPEN.search(each) or " or " in each for each in said)

    def forbids_overflow(self) -> bool:
        return bool(_OVERFLOW.search(self.own))

    def allows_impossible_outcomes(self) -> bool:
        return bool(_IMPOSSIBLE.search(self.own))

    def relations(self, declared: Declared) -> list[str]:
        """The opening of the file may use the same letters for other things, so it is not read for these."""
        return stated_relations(self._about_arguments, *_numbers_and_tables(declared))

    def unread_assumption(self, declared: Declared) -> str:
        return unread_assumption(self._about_arguments, *_numbers_and_tables(declared))

    def is_below_one(self, name: str) -> bool:
        return bool(
            re.search(rf"\b{re.escape(name)}( ?< ?1\b|\b.{{0,40}}[\[(]0(\.0)?, ?1(\.0)?\))", self.text)
        )

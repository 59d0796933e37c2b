"""What assignment.yaml says of one function of a solution."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

UNGRADED = "none"  # As its algorithm: students are asked for it, and it is not judged.
OWN_ALGORITHM, IGNORED, EXACT, UNORDERED = "own", "ignored", "exact", "unordered"
ACCOUNTS = ("episode_rewards", "episode_lengths")  # Parts of a loop's result that are checked apart.
CLASS, LIKE = "class", "like"  # In an object's mapping: the class that makes it, or a shape that it adds to.
THEIRS = "student."  # Before the name of a class that students write.
SECTIONS = ("made_with", "holding", "after", "arguments", "then")
ShapeText = str | Mapping[str, str]
YamlPlace = tuple[Any, ...]  # The keys that lead to a line, within the function's entry.


class Declared(NamedTuple):
    name: str
    algorithm: str = OWN_ALGORITHM
    arguments: Mapping[str, ShapeText] = {}
    made_with: Mapping[str, ShapeText] = {}  # For a method: its constructor's arguments.
    holding: Mapping[str, ShapeText] = {}  # And the attributes that are then set.
    fixed: Mapping[str, str] = {}  # Roles that the function has built in, with their values.
    returns: str | Sequence[str] | Mapping[str, str] = IGNORED
    changes: Mapping[str, str] = {}  # Arguments or attributes that are results.
    named: bool = False  # States are words, and a terminal has no actions.
    accepts: Sequence[str] = ()  # For a loop: what students may do either way.
    steps: Mapping[str, str] = {}  # For an agent that is judged whole: its calls in an episode.
    keyword_only: Sequence[str] = ()
    terminal_rewards: bool = False  # A terminal has a reward, which is its value.
    stale_terminals: bool = False  # What is passed in for a terminal need not be 0, and must be ignored.
    then: Mapping[str, ShapeText] = {}  # For a function that returns a function: that one's arguments.
    after: Mapping[str, ShapeText] = {}  # A method that is called first, with each step of these arguments.
    unchanged: Sequence[str] = ()  # Arguments that must be left as they were.
    ties: str = ""  # How exact ties must go: "first", "last", "shared" or "random".
    impossible_outcomes: bool = False  # A model also lists outcomes of probability 0.
    large_numbers: bool = False  # Some values are so large that their exp() overflows.
    none_at_terminals: bool = False  # The policy that it returns may not leave them out.
    made_by: str = ""  # The method that takes `made_with`, if that is not the constructor.
    also_as: Mapping[str, str] = {}  # Other containers that students may assume, by argument.
    random: bool = False  # It is judged by how often it gives each result.
    assumes: Sequence[str] = ()  # What every case keeps to, as Python in the arguments' names.

    def lines(self) -> Iterator[tuple[YamlPlace, str]]:
        """Every text that describes something handed over."""
        for section in SECTIONS:
            for name, given in getattr(self, section).items():
                if isinstance(given, str):
                    yield (section, name), given
                else:
                    yield from (((section, name, key), text) for key, text in given.items() if key != CLASS)

    def rewritten(self, rewrite: Callable[[str, str], str]) -> "Declared":
        """With each of those texts replaced. `rewrite` gets its name and the text."""

        def section(entries: Mapping[str, Any]) -> Any:
            return {key: rewrite(key, x) if isinstance(x, str) else section(x) for key, x in entries.items()}

        return self._replace(**{name: section(getattr(self, name)) for name in SECTIONS})

    def with_line(self, place: YamlPlace, text: str) -> "Declared":
        section, name, *key = place
        entries = getattr(self, section)
        given = {**entries[name], key[0]: text} if key else text
        changes: dict[str, Any] = {section: {**entries, name: given}}
        return self._replace(**changes)

    def parts(self) -> list[tuple[int | str | None, str]]:
        """Each part of what is returned, by its place or name, or None for the whole."""
        if isinstance(self.returns, str):
            return [(None, self.returns)]
        return list(self.returns.items() if isinstance(self.returns, Mapping) else enumerate(self.returns))

    def results(self) -> list[tuple[int | str | None, str]]:
        """Those that the algorithm, or the solution, has an answer for."""
        return [(key, word) for key, word in self.parts() if word != IGNORED and not accounts_in(word)]


def accounts_in(word: str) -> list[tuple[int | str | None, str]]:
    """Each with its place in that part: `(episode_lengths, ignored)` has places, `{name=...}` names."""
    if not word.startswith(("(", "{")):
        return [(None, word)] if word in ACCOUNTS else []
    fields = [each.strip().rpartition("=") for each in word[1:-1].split(",")]
    if any(kind not in (*ACCOUNTS, IGNORED) for _, _, kind in fields):
        raise BadEntry(("returns",), f"each field of {word} must be {' or '.join((*ACCOUNTS, IGNORED))}.")
    return [(name or place, kind) for place, (name, _, kind) in enumerate(fields) if kind != IGNORED]


class BadEntry(ValueError):
    def __init__(self, place: YamlPlace, message: str) -> None:
        super().__init__(message)
        self.place = place


def own_name(place: YamlPlace) -> str:
    """Of the value that an argument with none of our roles draws for itself."""
    return "own_" + "_".join(place[1:])

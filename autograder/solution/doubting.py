"""Which guesses stand for an argument of an own function. Nothing confirms them but that it runs."""

import re
from collections.abc import Iterator, Sequence

from autograder.solution.demos import is_borne_out
from autograder.solution.flows import ONE_NUMBER, POSITIVE, SIZE, SQUARE
from autograder.solution.guessing import CAP, Guess, Surroundings
from autograder.solution.hints import BY_DEFAULT, WORDS, axes_named, default_number
from autograder.solution.notation import LEFT_OUT
from autograder.solution.prose import axes_in, is_a_scalar
from autograder.solution.ranges import is_of_indices, own_ranges, stated_span, sure_ranges
from autograder.solution.uses import Clues

# These mean nothing unless one of our algorithms bears them out.
_ONLY_FOR_OURS = (
    r"inverse_temperature|zero|first_action|uniform|one_hot|pull|steps|episode_count|max_steps|planning_steps"
    r"|\d\.0$"
)
_OF_NUMBERS = r"(counts|q|value|weights|features|reward|probability)\[|episode of r\b|reward$"
_OF_CHANCES = r"(policy|target|behaviour)\[s(, |\]\[)a"
_OF_INDICES = r"policy\[s\] |episode of (s|s2|a|path)\b|(next_)?(state|action)$"


def is_only_for_ours(text: str) -> bool:
    return bool(re.match(_ONLY_FOR_OURS, text))


def _ruled_out(clues: Clues, context: Surroundings) -> Iterator[str]:
    """Patterns for the roles that its use, or what is said of it, speaks against."""
    yield _ONLY_FOR_OURS
    is_one_letter, entry = len(clues.name) == 1, clues.with_items()[-1]
    if clues.is_table and is_of_indices(clues):
        yield from (_OF_NUMBERS, _OF_CHANCES)
    elif entry.is_in_arithmetic and not is_of_indices(clues) and not re.search(r"state|action", clues.name):
        yield _OF_INDICES
    if clues.is_searched and not clues.indexings:
        yield from (_OF_NUMBERS, _OF_CHANCES)
    if clues.is_whole and not clues.is_table:
        yield r"done$|discount|step_size|epsilon|temperature|reward"
    if stated_span(clues, context):
        yield _OF_NUMBERS
    if POSITIVE in clues.must_be:
        yield r"(q|value|weights|features|reward)\[|episode of r\b|reward$"
    if SQUARE in clues.must_be:
        yield r"(?!.*\[\w+, \w+\])"
    if clues.zips and clues.item and clues.item.is_in_arithmetic and not clues.item.is_table:
        yield r"outcomes|gym_|probability"
    if SIZE in clues.must_be and clues.name in ("k", "K"):
        yield "sweeps|window"
    if not context.iterates:
        yield f"{CAP}$"
    if clues.is_index:
        yield r"(states|actions)$"
    first_axis = axes_named((axes_in(clues.described) or [""])[0])
    if first_axis and first_axis.isdisjoint("sai"):
        yield r"\w+\[[sa]\b"
    if "distribution" in clues.described and not re.search(r"polic|action|^pi", clues.name + clues.described):
        yield r"policy\["
    if clues.is_reduced and not clues.indexings and clues.name.endswith("probs"):
        yield r"(probability|target|behaviour|policy)\[|outcomes|gym_"  # They are of the actions taken.
    if clues.name == "step" and not isinstance(default_number(clues), float):
        yield "step_size"
    if re.search(r"value|reward|return", clues.name):
        yield "total_count"
    if ONE_NUMBER in clues.must_be and not clues.is_table:
        yield r".*\[|episode"
    if is_a_scalar(clues.described, clues.introduced):
        yield r"state$|.*\["
    if is_one_letter:  # It may stand for any count, and `t` is more often a time.
        sizes = ("state_count", "action_count", "feature_count")
        yield from (size for size in sizes if not re.search(WORDS[size], clues.described, re.I))
        yield from [] if re.search(r"temperature|softmax|boltzmann", context.said, re.I) else ["temperature"]


def _unlikeliness(text: str, name: str) -> int:
    """Of a table, for something that is never treated as one."""
    if not re.search(r"\[|^episode", text):
        return 0
    return 4 if re.search(r"(^|_)(value|reward|estimate|mean|return|target|row)$", name) else 2


def own_guesses(clues: Clues, guesses: Sequence[Guess], context: Surroundings, plays: bool) -> list[Guess]:
    if sure := sure_ranges(clues, context):
        return sure
    ruled_out, confirmed = "|".join(_ruled_out(clues, context)), context.earlier.get(clues.name)
    found = [each for each in guesses if each.cost <= BY_DEFAULT and not re.match(ruled_out, each.text)]
    if not clues.is_table:
        found = [
            Guess(cost + _unlikeliness(text, clues.name) * (text != confirmed), text) for cost, text in found
        ]
    found += own_ranges(clues, context, plays)
    seen = [*clues.examples, *filter(None, [default_number(clues)])]  # A default of 0 only switches off.
    found = [guess for guess in found if is_borne_out(guess.text, seen)]
    if any(guess.text == confirmed for guess in found):  # Another shape may run, by broadcasting.
        found = [Guess(cost + 3 * (text != confirmed), text) for cost, text in found]
    return found or ([Guess(0, LEFT_OUT)] if clues.default is not None else [])

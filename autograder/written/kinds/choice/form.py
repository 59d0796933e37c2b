"""How an option is typed."""

import re

from autograder.base.yaml_text import YamlNode
from autograder.written.expressions.notation import GREEK
from autograder.written.expressions.tokens import MAX_LENGTH
from autograder.written.expressions.tree import Unreadable
from autograder.written.reading.kind import Control, Kind, listed
from autograder.written.reading.model import Reading, StoredForm, flat, require
from autograder.written.reading.names import Names
from autograder.written.reading.remarks import Bracket, before_reason, last_bracket

_REMARK = re.compile(r"(?is)(\w+)(\s*[,.;:(–—-].+|\s+(?:they|it|we|there|such)\s.+)")
_NO_AS_ADJECTIVE = re.compile(
    r"(?i)(?<!\bor )\bno (?!(?:or|if|but|when|unless|otherwise|idea|clue)\b)(?=[a-z])"
)

_LETTER_AND_TEXT = re.compile(r"(?is)(?:option )?\(?([a-z])(?:[.):]\s*(.+))?")
_SYMBOL = re.compile(rf"(?i)[\d./]+|\w|{'|'.join(GREEK)}")
_ARROWS = {"up": "↑", "right": "→", "down": "↓", "left": "←"}


def _is_part_of_a_name(bracket: Bracket, names: Names) -> bool:
    """TD(1) is not TD(0) with a remark, nor is SARSA(λ) SARSA."""
    if not _SYMBOL.fullmatch(bracket.inside.strip()):
        return False
    return not bracket.is_apart or "(" in (names.find_start(bracket.before) or "")


def _letter_of(text: str, names: Names) -> str | None:
    """From `option B`, or from a letter with its own option's text after it."""
    found = _LETTER_AND_TEXT.fullmatch(text)
    if found is None or (letter := found[1].upper()) not in names.names:
        return None
    return letter if found[2] is None or names.find(found[2]) == letter else None


def without_remark(text: str, names: Names) -> str:
    """Where the options are pairs such as (3, up), or are written as (a) (b), a bracket is one more."""
    whole, text = text.strip(), before_reason(text, names.spellings)
    later = re.findall(
        r"(?i)[,;]\s*(?:and\s)?([^,;]{1,80}?)\s+(?:because|since)\b", whole[len(text) : MAX_LENGTH]
    )
    require(not any(map(names.find, later)), "name all your options first, and give the reasons after them")
    added = re.fullmatch(r"(?i)\W*with\s(.{1,80})", whole[len(text) :])
    require(not (added and names.find(added[1])), "its remark is one more option: name all with commas")
    require(len(text) <= MAX_LENGTH * 2, f"it is longer than {MAX_LENGTH * 2} characters")
    if names.find(text) is None and (letter := _letter_of(text, names)):
        return letter
    has_pairs = any(name.startswith("(") for name in names.names)
    while names.find(text) is None and (bracket := last_bracket(text, names.spellings)):
        is_option = names.find(bracket.inside) is not None and (has_pairs or bracket.before.startswith("("))
        if is_option or (has_pairs and re.match(r"\s*\S+,\s*\S+$", bracket.inside)):
            break
        if _is_part_of_a_name(bracket, names):
            raise names.unknown(text)
        text = bracket.set_aside()
    return text


def exactly_named(typed: YamlNode, names: Names) -> tuple[str, ...]:
    """The options, where each item is one letter for letter. Only so can any name at all be typed."""
    given = [item.text for item in typed.items or [typed]]
    return tuple(name for name in names.names if name in given) if set(given) <= set(names.names) else ()


def _among_words(names: Names, text: str) -> tuple[str, ...]:
    """From `either`, or from an option with words after it that cannot change its meaning."""
    two, word = len(names.names) == 2, text.rstrip(".").lower()
    if word in ("any", "all") or (two and word in ("either", "both", "tie")):
        return tuple(names.names)
    if two and (match := _REMARK.fullmatch(text)) and (name := names.find(match[1])):
        words = re.findall(r"\w+", _NO_AS_ADJECTIVE.sub("", match[2]))
        # A lone word after a comma may be the other option, misspelt.
        if (len(words) != 1 or "(" in match[2]) and {names.find(word) for word in words} <= {None, name}:
            return (name,)
    return ()


def read_options(form: StoredForm, typed: YamlNode) -> tuple[str, ...]:
    names = Names.of(form)
    if chosen := exactly_named(typed, names):
        return chosen
    text = without_remark(flat(typed), names)
    try:
        return names.many(text)
    except Unreadable:
        if not (chosen := _among_words(names, text)):
            raise
        return chosen


def _read(form: StoredForm, typed: YamlNode) -> Reading:
    chosen = read_options(form, typed)
    return Reading(chosen, " or ".join(chosen))


def options_control(form: StoredForm, kind: str = "one") -> Control:
    arrows = {name: _ARROWS[way] for name, way in Names.of(form).directions().items()}
    return {"type": kind, "options": form["options"], "arrows": arrows}


KIND = Kind(_read, lambda form: [f"One of: {listed(form['options'])}."], options_control, is_one_value=True)

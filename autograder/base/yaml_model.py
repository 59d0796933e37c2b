"""An instructor's YAML file as a pydantic model, with each fault reported by file, line and remedy.

Every scalar arrives as the text that was typed, and the field's type decides what it means.
"""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from autograder.base.errors import UsageError
from autograder.base.text import clip
from autograder.base.yaml_text import YamlError, YamlNode, decode, load

MAX_BYTES = 20_000_000
MAX_NODES = 1_000_000
MOST_FAULTS = 5
Model = TypeVar("Model", bound=BaseModel)
PathStep = str | int
_EXPECTED = {
    "string_type": "must be a single value, not a list or a mapping (text with ': ' in it needs quotes)",
    "list_type": "must be a list, with a '- ' before each item or in [square brackets]",
    "dict_type": "must be a mapping, with one 'name: value' to a line",
    "model_type": "must be a mapping, with one 'key: value' to a line",
    "model_attributes_type": "must be a mapping, with one 'key: value' to a line",
    "int_parsing": "must be a whole number",
    "bool_parsing": "must be true or false",
    "too_short": "must not be empty",
    "too_long": "has {actual_length} items, and the limit is {max_length}",
}


def as_key(words: object) -> str:
    """`Living reward` and `living-reward` both mean `living_reward`."""
    return re.sub(r"[\s_-]+", "_", str(words).strip().lower())


def suggestion(word: object, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or else lists them."""
    known = list(choices)
    if near := get_close_matches(str(word)[:100], known[:2000], 1):
        return f"Did you mean {near[0]!r}?"
    return f"Choose from: {clip(', '.join(known), 300)}." if known else "There are none."


class Strict(BaseModel):
    """A mapping that refuses unknown keys. A key left blank counts as left out."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        names = [field.alias or name for name, field in cls.model_fields.items()]
        found: dict[str, Any] = {}
        for typed, value in given.items():
            if (key := as_key(typed)) in found:
                raise fault_at(typed, f"{key!r} is given twice. Keep one.")
            if key not in names:
                offer = suggestion(key, names)
                if value is None:
                    offer = f"If it belongs to the text before a comma, put that text in quotes. {offer}"
                raise fault_at(typed, f"there is no key {clip(repr(typed), 60)}. {offer}")
            found[key] = value
        return {key: value for key, value in found.items() if value is not None}


def fault_at(key: object, message: str) -> PydanticCustomError:
    """For a validator to raise about one key of its mapping."""
    return PydanticCustomError("at_key", "{message}", {"key": str(key), "message": message})


class Source(NamedTuple):
    """A place in a file. With no node, as for a model made in Python, faults name only the file."""

    path: Path
    node: YamlNode | None = None
    line: int | None = None

    def at(self, *steps: PathStep) -> "Source":
        """The place of a key or an item inside this one, or the nearest that exists."""
        node, line = self.node, self.line
        for step in steps:
            if node and node.items and isinstance(step, int) and step < len(node.items):
                node = node.items[step]
                line = node.line
            elif node and node.pairs:
                exact = (pair for pair in node.pairs if pair[0].text == step)
                alike = (pair for pair in node.pairs if as_key(pair[0].text) == as_key(step))
                if pair := next(exact, None) or next(alike, None):
                    line, node = pair[0].line, pair[1]
        return Source(self.path, node, line)

    def error(self, message: str) -> UsageError:
        return UsageError(f"{self.path}{f', line {self.line}' if self.line else ''}: {message}")

    def validate(self, model: type[Model]) -> Model:
        if self.node is None or self.node.pairs is None:
            raise self.error("this must be a YAML mapping, with one 'key: value' to a line.")
        try:
            return model.model_validate(self.node.plain())
        except YamlError as error:
            raise self._replace(line=error.line).error(f"{error.message}.") from None
        except ValidationError as error:
            faults = dict.fromkeys(str(self._explain(each)) for each in error.errors()[:MOST_FAULTS])
            raise UsageError("\n".join(faults)) from None

    def _explain(self, fault: ErrorDetails) -> UsageError:
        kind, steps, context = fault["type"], fault["loc"], fault.get("ctx", {})
        place = self.at(*steps)
        name = next((repr(step) for step in reversed(steps) if isinstance(step, str)), "the file")
        name = f"this item of {name}" if steps and isinstance(steps[-1], int) else name
        if kind == "at_key":
            return place.at(context["key"]).error(context["message"])
        if kind == "value_error":
            return place.error(str(context["error"]))
        if kind == "union_tag_not_found":
            return place.error(f"{context['discriminator']} is missing. Add it.")
        if kind == "union_tag_invalid":
            offer = suggestion(context["tag"], re.findall(r"'(.*?)'", context["expected_tags"]))
            return place.error(f"{context['discriminator']} cannot be {clip(context['tag'], 60)!r}. {offer}")
        if kind == "missing":
            return place.error(f"{name} is missing. Add it.")
        if fault["input"] is None:
            return place.error(f"{name} is blank. Fill it in or remove it.")
        expected = _EXPECTED.get(kind, "").format_map(context) or re.sub(r"^[A-Z][a-z]+ ", "", fault["msg"])
        return place.error(f"{name} {expected}.")


def read_text(path: Path) -> str:
    if not path.is_file():
        raise Source(path).error("there is no such file.")
    if path.stat().st_size > MAX_BYTES:
        raise Source(path).error(f"it is larger than the limit of {MAX_BYTES // 10**6} MB.")
    text = decode(path.read_bytes())
    if "\ufffd" in text:
        place = Source(path, line=text.count("\n", 0, text.index("\ufffd")) + 1)
        raise place.error('this is not UTF-8 text. Save the file as UTF-8 (in a spreadsheet, "CSV UTF-8").')
    return unicodedata.normalize("NFC", text)  # An accent can be saved in two ways that look the same.


def read_yaml(path: Path) -> Source:
    try:
        node = load(read_text(path), max_nodes=MAX_NODES)
    except YamlError as error:
        hint = "Use plain spaces, not tabs, and put quotes around text that has ': ' or ' #' in it."
        raise Source(path, line=error.line).error(
            f"this is not valid YAML: {error.message}. {hint}"
        ) from None
    node = _with_brackets_whole(node)
    _refuse_repeats(path, node)
    return Source(path, node)


def _is_open(node: YamlNode) -> bool:
    return node.text is not None and node.text.count("(") > node.text.count(")")


def _with_brackets_whole(node: YamlNode) -> YamlNode:
    """Inside {braces}, YAML splits (1, 2) and max(a, b) at the comma. The rest then looks like a key."""
    if node.items:
        return node._replace(items=[_with_brackets_whole(item) for item in node.items])
    if not node.pairs:
        return node
    pairs: list[tuple[YamlNode, YamlNode]] = []
    for key, value in node.pairs:
        if pairs and key.text is not None and key.line == pairs[-1][1].line:
            last_key, last_value = pairs[-1]
            if _is_open(last_value) and value == YamlNode(value.line):
                pairs[-1] = last_key, last_value._replace(text=f"{last_value.text}, {key.text}")
                continue
            if _is_open(last_key) and last_value == YamlNode(last_value.line):
                key = pairs.pop()[0]._replace(text=f"{last_key.text}, {key.text}")
        pairs.append((key, _with_brackets_whole(value)))
    return node._replace(pairs=pairs)


def _refuse_repeats(path: Path, node: YamlNode) -> None:
    seen: dict[str, int] = {}
    for key, value in node.pairs or ():
        if key.text in seen:
            message = f"{key.text!r} is already given on line {seen[key.text]}. Keep one."
            raise Source(path, line=key.line).error(message)
        if key.text is not None:
            seen[key.text] = key.line
        _refuse_repeats(path, value)
    for item in node.items or ():
        _refuse_repeats(path, item)

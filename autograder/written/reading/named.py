"""Answers that hold others, each under its name."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from autograder.base.yaml_text import YamlNode
from autograder.written.reading.kind import listed, read
from autograder.written.reading.model import Reading, StoredForm, flat, require, split_outside_brackets
from autograder.written.reading.names import Names
from autograder.written.reading.positions import in_order
from autograder.written.reading.remarks import without_prose

_NEXT_NAME = re.compile(
    r"(?:[,;\n]\s*|\s+and\s+|\s+)(?=([^\s,;:=()]+|[^\s,;:=()]*\((?:[^()]|\([^()]*\))*\))\s*[:=])"
)
_CHAINED = re.compile(r"([^\W\d][\w*^']*(?:\([^=]{1,60}\))?) ?= ?(.+)")
_LABEL = re.compile(r"\s*([^\W\d][\w*^{}']{0,30} ?(?:[(\[][^=≈~]{1,60}[)\]])?)\s*(?:[=≈~]|->|→)")
_MAX_NAMED = 10_000


def _joined(node: YamlNode) -> str:
    texts = [item.text or "" for item in node.items or [node]]
    # YAML has cut `Q(s, a) = 1` in two, if the list is in brackets.
    is_cut = any(text.count("(") != text.count(")") for text in texts)
    return (", " if is_cut else "\n").join(texts) if all(texts) else ""


def _starts_an_entry(gap: re.Match[str], is_name: Callable[[str], object]) -> bool:
    is_in_a_chain = gap[0] == " " and gap.string[gap.start() - 1 : gap.start()] == "="
    return bool(is_name(gap[1])) and not is_in_a_chain


def named_pieces(node: YamlNode, is_name: Callable[[str], object]) -> list[tuple[YamlNode, YamlNode]] | None:
    """From `A = 1, B = 2`, `V(A):1 V(B):2` or `A = B = 1`, as one text or as the items of a list."""
    text = re.sub("[ \t]+", " ", _joined(node)[:_MAX_NAMED]).replace("≈", "=")
    text = _NEXT_NAME.sub(lambda gap: "\n" if _starts_an_entry(gap, is_name) else gap[0], text)
    # A line break inside brackets separates nothing, so each possible gap can be given one.
    text = re.sub(r"(?<=,)\s+|\s+(?=\w+:\S)", "\n", text)
    pieces = [" ".join(x.split()).rstrip(",") for x in split_outside_brackets(text, ";\n") if x]
    matches = [re.fullmatch(r"([^:=]+)[:=](.*)", piece) for piece in pieces]
    if not matches or not all(m and is_name(m[1]) for m in matches):
        return None
    pairs = []
    for match in filter(None, matches):
        names, value = [match[1]], match[2].strip()
        while match[0][len(match[1])] == "=" and (link := _CHAINED.fullmatch(value)) and is_name(link[1]):
            names, value = [*names, link[1]], link[2]
        pairs += [(YamlNode(node.line, name), YamlNode(node.line, value)) for name in names]
    return pairs


def _named_by_arrows(
    node: YamlNode, is_name: Callable[[str], object]
) -> list[tuple[YamlNode, YamlNode]] | None:
    """From `A -> 1, B -> 2`."""
    pieces = filter(None, split_outside_brackets((node.text or "")[:_MAX_NAMED], ",;\n"))
    halves = [[half.strip() for half in re.split("->|→", piece)] for piece in pieces]
    if len(halves) < 2 or not all(len(each) == 2 and is_name(each[0]) and each[1] for each in halves):
        return None
    return [(YamlNode(node.line, name), YamlNode(node.line, value)) for name, value in halves]


def rejoined(node: YamlNode, is_name: Callable[[str], object]) -> YamlNode:
    """Inside { }, YAML cuts at every comma: in a key such as (1, 2), and in a value such as max(1, 2)."""
    pairs: list[tuple[YamlNode, YamlNode]] = []
    for key, value in node.pairs or ():
        text, has_no_value = flat(key, 200), value == YamlNode(value.line)
        last_key, last_value = pairs[-1] if pairs else (YamlNode(0), YamlNode(0))
        before = flat(last_key, 200)
        if last_value == YamlNode(last_value.line) and before.count("(") > before.count(")"):
            pairs[-1] = YamlNode(last_key.line, f"{before}, {text}"), value
        elif has_no_value and ":" in text and is_name(text.partition(":")[0]) and not is_name(text):
            name, _, typed = text.partition(":")
            pairs.append((YamlNode(key.line, name), YamlNode(key.line, typed)))
        elif has_no_value and last_value.text and not is_name(text) and not text.count("(") > text.count(")"):
            pairs[-1] = last_key, YamlNode(last_value.line, f"{last_value.text[:_MAX_NAMED]}, {text}")
        else:
            pairs.append((key, value))
    return node._replace(pairs=pairs) if pairs else node


def argument(key: str) -> str:
    """A from V(A)."""
    match = re.fullmatch(r"[^()]{0,8}\((.*)\)", key.strip())
    return match[1] if match else ""


def name_in(key: str, names: Names) -> str | None:
    return names.find(key) or names.find(argument(key))


def _named_by(keys: list[YamlNode], names: Names) -> list[str | None]:
    """A key that is only like a name stands for it if no other key might."""
    found = [name_in(flat(key, 200), names) for key in keys]
    if len(keys) > 2 * len(names.names):  # Each guess takes time.
        return found
    likely = [name or names.find_like(flat(key, 200)) for name, key in zip(found, keys)]
    return [like if likely.count(like) == 1 else name for name, like in zip(found, likely)]


def _without_remarks(node: YamlNode, names: Names, inner: Sequence[str]) -> YamlNode:
    """Of a text that may hold several answers on a line. A remark must not swallow the later ones."""
    if node.text is None:
        return node
    lines = []
    for line in node.text[:_MAX_NAMED].split("\n"):
        lines.append(kept := without_prose(line, [*names.spellings, *inner]))
        later = re.finditer(r"[,;]\s*([^,;:=]+)[:=]", line.strip()[len(kept) :])
        require(not any(name_in(each[1], names) for each in later), "put its remark after the last entry")
    return YamlNode(node.line, "\n".join(lines))


def _labelled(label: str, names: Names) -> str | None:
    """The name in `V[A]`, `V_A`, `V25`, `U33` or `Q(s, A)`."""
    inside = argument(label.replace("[", "(").replace("]", ")"))
    subscript = label.partition("_")[2] or label[1:]
    index = inside or subscript
    tries = (label, index, index.rpartition(",")[2], ",".join(index) if len(index) == 2 else "")
    return next(filter(None, map(names.find, tries)), None)


def _moved_to_their_labels(placed: dict[str, YamlNode], names: Names) -> dict[str, YamlNode]:
    """Entries such as `V_2 = 5, V_1 = 3` say where they belong, so their order must not decide."""
    labels = [found[1].strip() for item in placed.values() if (found := _LABEL.match(item.text or ""))]
    if len({label for label in labels if re.search(r"[\d_(\[]", label)}) < 2:
        return placed
    meant = [_labelled(label, names) for label in labels]
    if len(set(meant) - {None}) == len(placed):
        return dict(zip(filter(None, meant), placed.values()))
    # Names without numbers in them, such as those of weights, may be counted off as w1, w2.
    numbers = [int(digits[-1][:9]) for label in labels if (digits := re.findall(r"\d+", label))]
    is_counted = numbers == sorted(numbers) and not re.search(r"\d", "".join(placed))
    require(is_counted and not any(meant), f"name its entries {listed(placed)}, or give them in that order")
    return placed


def _by_name(
    node: YamlNode, form: StoredForm, forms: Mapping[str, StoredForm], orders: Sequence[Sequence[str]]
) -> tuple[dict[str, list[YamlNode]], list[str]]:
    """What was typed for each label, by name or else in order, and the problems."""
    names = Names(dict.fromkeys([*forms, *unasked(form)]), form.get("aliases", {}))
    is_name = partial(name_in, names=names)
    pairs = rejoined(node, is_name).pairs
    if node.items and all(len(item.pairs or ()) == 1 for item in node.items):
        pairs = [pair for item in node.items for pair in item.pairs or ()]
        pairs = pairs if any(is_name(flat(key, 200)) for key, _ in pairs) else None
    if pairs and len(pairs) == 1 and ":" in (pairs[0][1].text or ""):  # YAML saw one pair in `A: 1, B: 2`.
        pairs = named_pieces(YamlNode(node.line, flat(node, 2000)), is_name) or pairs
    if not pairs:
        inner = [
            name for each in forms.values() for name in (*each.get("options", ()), *each.get("variables", ()))
        ]
        node = _without_remarks(node, names, list(dict.fromkeys(inner)))
        pairs = named_pieces(node, is_name) or _named_by_arrows(node, is_name)
    if not pairs:
        placed = in_order(node, form, list(forms), orders)
        if "cells" in form:
            placed = _moved_to_their_labels(placed, names)
        return {name: [item] for name, item in placed.items()}, []
    found: dict[str, list[YamlNode]] = {}
    problems: list[str] = []
    for name, (key, value) in zip(_named_by([key for key, _ in pairs], names), pairs):
        if name is not None:
            found.setdefault(name, []).append(value)
        elif len(problems) < 10:
            problems.append(f"line {key.line}: {names.unknown(flat(key, 200))}, so it was left out.")
    return found, problems


def unasked(form: StoredForm) -> list[str]:
    """Names that a student may list for completeness, such as terminal states."""
    return [*form.get("states", ()), *(s for row in form.get("layout", ()) for s in row if s is not None)]


def read_named(
    form: StoredForm,
    forms: Mapping[str, StoredForm],
    node: YamlNode,
    one_line: bool = False,
    orders: Sequence[Sequence[str]] = (),
) -> Reading:
    """Its value has a Reading for each of `forms`. `form` may give `aliases`, `states` and a `layout`."""
    found, problems = _by_name(node, form, forms, orders)
    readings = {name: read(inner, *found.get(name, ())) for name, inner in forms.items()}
    problems += [each for reading in readings.values() for each in reading.problems]
    if all(reading.value is None for reading in readings.values()):
        return Reading(None, "unreadable" if problems else "blank", tuple(problems))
    lines = [named(name, reading.shown) for name, reading in readings.items()]
    shown = (
        "{" + "; ".join(lines) + "}" if one_line and sum(map(len, lines)) <= 100 else "\n" + "\n".join(lines)
    )
    formulas = tuple(
        (f"{name}, {place}" if place else name, formula)
        for name, reading in readings.items()
        for place, formula in reading.formulas
    )
    return Reading(readings, shown, tuple(problems), formulas=formulas)


def named(name: str, shown: str) -> str:
    """What starts on a new line is indented under the name."""
    return f"{name}:" + (shown if shown.startswith("\n") else f" {shown}").replace("\n", "\n  ")

"""From the bytes of answers.yaml to what was typed under each id.

A file that is not valid YAML is cut at its ids, and a broken answer at its own keys, so that a slip costs
only the value that it is in.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from textwrap import dedent
from typing import NamedTuple

from autograder.base.text import clip
from autograder.base.yaml_text import YamlError, YamlNode, decode, load
from autograder.written.reading.model import flat
from autograder.written.reading.names import Names
from autograder.written.reading.tidying import KEY, mended, tidied

MAX_BYTES = 500_000
MAX_PROBLEMS = 20
STUDENT = "student"
_MAX_REPEATS = 5
_MAX_REPAIR_DEPTH = 5
_START = re.compile(r"""(\s*)["']?([^\s:="'#-][^\s:="']{0,80})["']?\s*(?:[:=]|\s|$)""")


class TypedFile(NamedTuple):
    nodes: dict[str, list[YamlNode]]  # By id, and under STUDENT.
    problems: list[str]


def split_file(content: bytes, ids: Sequence[str], prose: Mapping[str, bool]) -> TypedFile:
    """`prose` has the parts with writing in them, and says whether they have nothing else."""
    if len(content) > MAX_BYTES:
        return TypedFile({}, [f"it is larger than {MAX_BYTES // 1000} kB, so it was not read."])
    text = decode(content).replace("\xa0", " ")
    if text.startswith(("{\\rtf", "PK\x03", "%PDF")):
        return TypedFile({}, ["it is a word processor's file or a PDF. Save it as plain text."])
    lines = [tidied(line) for line in re.split(r"\r\n?|\n", text)]
    labels = Counter(each.partition("/")[2] for each in ids)
    short = {label: each for each in ids if labels[label := each.partition("/")[2]] == 1}
    names = Names([*ids, STUDENT], short | {"email": STUDENT})
    wrappers = {"answers", *(each.partition("/")[0].casefold() for each in ids)}
    starts = _starts(lines, names)
    lines = list(mended(lines, starts, prose))
    typed = TypedFile({}, [])
    try:
        whole = load("\n".join(lines), keep_lines=True)
        _collect(whole, names, wrappers, typed)
        if not starts.keys() <= {i for i, name in starts.items() if name in typed.nodes or not name}:
            typed = _cut(lines, starts, prose)
    except YamlError as error:
        typed = _cut(lines, starts, prose)
        if not typed.problems or not starts:
            typed.problems.insert(0, f"line {error.line}: this is not valid YAML ({error.message}).")
    for name, nodes in typed.nodes.items():
        if nodes[1:]:
            typed.problems.append(
                f"line {nodes[1].line}: {name} is repeated; it is also on line {nodes[0].line}."
            )
    if more := len(typed.problems[MAX_PROBLEMS:]):
        typed.problems[MAX_PROBLEMS:] = [f"and {more} more problems."]
    return typed


def _unknown(line: int, key: str) -> str:
    return f"line {line}: {clip(key, 60)!r} is not the id of a part of this assignment, so it was left out."


def _collect(
    node: YamlNode, names: Names, wrappers: Collection[str], typed: TypedFile, prefix: str = ""
) -> None:
    if node.text is not None:
        typed.problems.append(f"line {node.line}: each answer must follow its part's id and a colon.")
    for item in node.items or ():
        _collect(item, names, wrappers, typed, prefix)
    for key, value in node.pairs or ():
        text = flat(key, 200)
        if name := names.find(prefix + text) or names.find(text):
            typed.nodes.setdefault(name, []).append(
                value._replace(line=key.line) if not value.text else value
            )
        elif text.casefold() in wrappers:
            _collect(value, names, wrappers, typed, f"{text}/")
        else:
            typed.problems.append(_unknown(key.line, text))


def _starts(lines: Sequence[str], names: Names) -> dict[int, str]:
    """The lines on which a part begins, with its id, or "" for an unknown one.

    Away from the margin only a whole id counts, and only if it is not at the margin elsewhere.
    """
    margin: dict[int, str] = {}
    indented: dict[int, str] = {}
    for i, line in enumerate(lines):
        if match := _START.match(line):
            keyed = line[match.end(2) :].lstrip("\"' ").startswith(":")
            whole = "/" in match[2] and match[2][0].isalpha()
            name = names.find(match[2]) if whole or (keyed and not match[1]) else None
            if name and not (match[1] and not keyed):
                (indented if match[1] else margin)[i] = name
            elif keyed and not match[1] and (whole or re.match(r"\d+\.", match[2])):
                margin[i] = ""
    seen = set(margin.values())
    return dict(sorted((margin | {i: name for i, name in indented.items() if name not in seen}).items()))


def _is_content(line: str) -> bool:
    return line.strip() not in ("", "---", "...") and not line.lstrip().startswith("#")


def _cut(lines: Sequence[str], starts: dict[int, str], prose: Collection[str]) -> TypedFile:
    typed = TypedFile({}, [])
    first = min(starts, default=len(lines))
    if stray := next((i + 1 for i in range(first) if _is_content(lines[i])), 0):
        typed.problems.append(f"line {stray}: this belongs to no part, so it was left out.")
    for (start, name), end in zip(starts.items(), [*list(starts)[1:], len(lines)]):
        match = _START.match(lines[start])
        assert match
        if not name:
            typed.problems.append(_unknown(start + 1, match[2]))
        elif len(nodes := typed.nodes.setdefault(name, [])) < _MAX_REPEATS:
            body = list(lines[start + 1 : end])
            for i, line in enumerate(body if name not in prose else ()):
                if _is_content(line) and line[0] not in " -]}":
                    typed.problems.append(f"line {start + i + 2}: this is not indented, so it was left out.")
                    body[i] = ""
            nodes.append(_value(lines[start][match.end() :], body, start + 1, typed.problems, 0))
    return typed


def _value(head: str, body: Sequence[str], line: int, problems: list[str], depth: int) -> YamlNode:
    """What follows a key: `head` on its own line, and `body` below it."""
    try:
        pairs = load("\n".join([f"key: {head}", *body]), line, keep_lines=True).pairs
        if pairs and len(pairs) == 1:
            return pairs[0][1]
    except YamlError as error:
        if not depth:
            problems.append(
                f"line {error.line}: this is not valid YAML ({error.message}). See how it was read."
            )
    kept = [(i, text) for i, text in enumerate(body, line + 1) if _is_content(text)]
    structured = kept and (KEY.match(kept[0][1]) or kept[0][1].lstrip().startswith("- "))
    if _is_content(head) or not structured or depth == _MAX_REPAIR_DEPTH:
        head = re.sub(r"^\s*[|>][-+]?(\s|$)|(^|\s)#.*", "", head[:20_000])
        return YamlNode(line, "\n".join([head.strip(), dedent("\n".join(text for _, text in kept))]).strip())
    items, pairs = [], []
    for start, first, below in _children(kept):
        if first.startswith("- "):
            items.append(_value(first[2:], below, start, problems, depth + 1))
        elif match := KEY.match(first):
            pairs.append(
                (YamlNode(start, match[1] or match[2]), _value(match[3], below, start, problems, depth + 1))
            )
        else:
            items.append(YamlNode(start, first))
            pairs.append((YamlNode(start, first), YamlNode(start)))
    return (
        YamlNode(line, items=items) if kept[0][1].lstrip().startswith("- ") else YamlNode(line, pairs=pairs)
    )


def _children(lines: Sequence[tuple[int, str]]) -> Iterator[tuple[int, str, list[str]]]:
    """Each entry's line, its first line's text, and the lines under it with their gaps kept."""
    start, first = lines[0]
    below: list[str] = []
    for line, text in lines[1:]:
        deeper = _margin(text) - _margin(first)
        key = KEY.match(first)
        listed = deeper == 0 and text.lstrip().startswith("- ") and not first.lstrip().startswith("- ")
        # A key that is out of line, under a value that is already complete, is a sibling.
        is_complete = key and _is_content(key[3]) and key[3].strip()[0] not in "|>"
        sibling = is_complete and KEY.match(text) and (deeper <= 2 or "reason" not in first[:30])
        continues = not text.lstrip().startswith("- ") and not KEY.match(text) and "reason" in first[:30]
        if listed or continues or (deeper > 0 and not sibling and not first.lstrip().startswith("- ")):
            below += [""] * (line - start - 1 - len(below)) + [text]
        else:
            yield start, first.strip(), below
            start, first, below = line, text, []
    yield start, first.strip(), below


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip())

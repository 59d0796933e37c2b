"""What a function's text suggests about each thing that it is handed. Running it has the last word."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from autograder.solution.allocating import fills_a_row, sizes_of
from autograder.solution.flows import BESIDE_IDENTITY, ONE_NUMBER, SQUARE, WHOLE
from autograder.solution.hints import NAMES, is_plural_name, snake
from autograder.solution.prose import axes_in, described, introduced, is_a_collection
from autograder.solution.reducing import reduced_together
from autograder.solution.sharing import as_allocated, pooled
from autograder.solution.source import SolutionFile, parameters_of
from autograder.solution.uses import Clues, Reader, spelling

_RATES = ("discount", "step_size", "epsilon", "temperature", "trace_decay", "confidence")
_ROWS_OF = r"\b([Rr]ows?|[Cc]olumns?) (\w+ )?of `?"
_HAS_ROWS = re.compile(r"\b(row|column) (per|for (each|every))\b")
_POINTS_ELSEWHERE = re.compile(r"\bas (in|for|above|before)\b|\bsame as\b|\bsee (above|`?\w+_)", re.I)
_ONE_MORE = re.compile(r"\b[TNnH] ?\+ ?1\b(?![\]}])|\) ?\+ ?1|one (more|longer|extra)|[sS]_?\{?T\b")


def rank(clues: Clues) -> int | None:
    """How many axes the docstring gives it."""
    axes = axes_in(clues.described)
    return len(axes) if axes else None


def is_one_longer(clues: Clues, said: str) -> bool:
    """Than the sequences beside it: the text says so, or the code reads on to the next entry or the last."""
    sentences = [each for each in re.split(r"[.;]\s", said) if re.search(rf"\b{clues.name}\b", each)]
    looks_ahead = any(re.search(r"\+|^1:$|^:?-1$", levels[0][0]) for levels in clues.indexings)
    is_as_long = re.search(r"(same|equal) length|as long as|equally long", said)
    return any(map(_ONE_MORE.search, [clues.described, *sentences])) or (looks_ahead and not is_as_long)


@cache
def code_of(source: SolutionFile, name: str) -> str:
    """Of a function and all that it may call, without their docstrings."""
    bodies = [node.body[bool(ast.get_docstring(node)) :] for node in reached(source, name)]
    return "\n".join(ast.unparse(statement) for body in bodies for statement in body)


def iterates(source: SolutionFile, name: str) -> bool:
    """It has a loop that ends when some test says so."""
    loops = [
        node
        for each in reached(source, name)
        for node in ast.walk(each)
        if isinstance(node, ast.For | ast.While)
    ]
    return any(
        isinstance(node, ast.While | ast.Break | ast.Return) for loop in loops for node in ast.walk(loop)
    )


@cache
def _code_with_methods(source: SolutionFile, name: str) -> str:
    """An object that it is handed may be of one of the file's classes, and draw for it."""
    code = code_of(source, name)
    methods = [
        each
        for each in source.definitions
        if "." in each and each.partition(".")[0] != name.partition(".")[0]
    ]
    called = [each for each in methods if re.search(rf"(?<!self)\.{each.partition('.')[2]}\(", code)]
    return "\n".join(
        [code, *(code_of(source, each) for each in called if not each.endswith((".step", ".reset")))]
    )


def has_one_loop(source: SolutionFile, name: str) -> bool:
    """Then a turn of it is a whole sweep, as in vectorised code."""
    return len(re.findall(r"\b(for|while) ", _code_with_methods(source, name))) == 1


def speaks_of_chance(source: SolutionFile, name: str) -> bool:
    return bool(re.search(r"rand|rng|choice|\.sample\(", _code_with_methods(source, name)))


def weighs_chances(source: SolutionFile, name: str) -> bool:
    """It does more than pick one of several, as code that breaks ties does."""
    drawing = (
        r"\b(random|rand|uniform|beta|normal|binomial|gauss|betavariate|choices|gumbel|multinomial)\(|\bp="
    )
    return speaks_of_chance(source, name) and bool(re.search(drawing, _code_with_methods(source, name)))


def returned_function(source: SolutionFile, name: str) -> ast.FunctionDef | ast.Lambda | None:
    body = getattr(source.function(name), "body", [None])
    value = body[-1].value if isinstance(body[-1], ast.Return) else None
    inner = [
        node for node in body if isinstance(node, ast.FunctionDef) and node.name == getattr(value, "id", "")
    ]
    return value if isinstance(value, ast.Lambda) else inner[-1] if inner else None


def _docs(source: SolutionFile, name: str) -> Iterator[str]:
    """The nearest first."""
    nodes = [source.function(name), source.definitions.get(name.partition(".")[0])]
    yield from (ast.get_docstring(node) or "" for node in nodes if node)
    yield from (source.said_of(name), ast.get_docstring(source.tree) or "", source.notes)


def _description(source: SolutionFile, parameter: str, docs: Sequence[str]) -> str:
    """One that points elsewhere, as "arguments as above" does, gives way to another function's."""
    text = next(filter(None, (described(parameter, doc) for doc in docs)), "")
    return (_elsewhere(source, parameter) if _POINTS_ELSEWHERE.search(text or docs[0]) else "") or text


@cache
def _elsewhere(source: SolutionFile, parameter: str) -> str:
    others = (described(parameter, source.said_of(other)) for other in source.definitions)
    return next((each for each in others if each and not _POINTS_ELSEWHERE.search(each)), "")


def parameter_clues(source: SolutionFile, name: str, of_result: bool = False) -> list[Clues]:
    """Of a function, a method, a class's constructor, or the function that one returns."""
    owner = source.definitions.get(name)
    function = source.function(
        f"{name}.{source.constructor(name)}" if isinstance(owner, ast.ClassDef) else name
    )
    listed: list[tuple[str, ast.expr | None, ast.expr | None, str]]
    if takes := returned_function(source, name) if of_result else function:
        listed = [
            (p.arg, p.annotation, default, source.comment_beside(p)) for p, default in parameters_of(takes)
        ]
    else:  # A dataclass or a named tuple.
        fields = [node for node in getattr(owner, "body", ()) if isinstance(node, ast.AnnAssign)]
        listed = [(spelling(f.target), f.annotation, f.value, source.comment_beside(f)) for f in fields]
        listed += [(field, None, None, "") for field in source.named_tuples.get(name, ())]
    reader, found = Reader(source, name.partition(".")[0]), list[Clues]()
    docs = [ast.get_docstring(function) or "" if function else "", *_docs(source, name)]
    for parameter, annotation, default, comment in listed:
        text = comment or _description(source, parameter, docs)
        clues = Clues(parameter, ast.unparse(annotation) if annotation else "", _value(source, default), text)
        reader.follow(function or owner or source.tree, parameter if function else f"self.{parameter}", clues)
        clues.introduced = next(filter(None, (introduced(parameter, doc) for doc in docs)), "")
        clues.described_elsewhere = "" if text else _elsewhere(source, parameter)
        seen = source.demos.get(name, {})
        _add_examples(clues, seen.get(parameter, ()))
        is_one_value = isinstance(clues.default, ast.Constant) and clues.default.value is not None
        if not is_one_value and not clues.is_whole and not clues.arities:
            clues.is_table |= is_a_collection(clues.described, clues.introduced)
        is_shown = clues.examples or clues.default or clues.annotation in ("int", "float")
        if function and not is_shown and fills_a_row(function, parameter):
            clues.is_table = clues.is_array = True
        has_rows = _HAS_ROWS.search(clues.described)
        if has_rows or any(re.search(rf"{_ROWS_OF}{parameter}\b", doc) for doc in docs):
            clues.is_table, clues.least_axes = True, max(clues.least_axes, 2)
        _note_flows(clues)
        if len(parameter) > 1 or parameter.isupper():
            is_open = clues.is_in_arithmetic and not (
                clues.examples or clues.default or clues.annotation or text
            )
            clues.is_table |= (
                is_open and ONE_NUMBER not in clues.must_be and parameter in _indexed_parameters(source)
            )
        for attribute in clues.attributes.values():
            _add_examples(attribute, seen.get(f"{parameter}.{attribute.name}", ()))
            attribute.is_array |= attribute.is_table and bool(re.search(r"of ([\w-]+ )?arrays", text))
            spellings = (f"{parameter}.{attribute.name}", attribute.name)
            attribute.described = next(
                filter(None, (described(s, doc) for s in spellings for doc in docs)), ""
            )
        found.append(clues)
    for group in reduced_together(function) if function else ():
        _note_reduced([clues for clues in found if clues.name in group])
    return found


@cache
def _indexed_parameters(source: SolutionFile) -> set[str]:
    """One function of a file may show that a name stands for a table, where another only adds it."""
    functions = [node for node in source.definitions.values() if isinstance(node, ast.FunctionDef)]
    return {
        spelling(node.value)
        for function in functions
        for node in ast.walk(function)
        if isinstance(node, ast.Subscript)
        and spelling(node.value) in {p.arg for p, _ in parameters_of(function)}
    }


def _note_flows(clues: Clues) -> None:
    is_matrix_like = clues.is_table or clues.name[0].isupper()
    if SQUARE in clues.must_be or (BESIDE_IDENTITY in clues.must_be and is_matrix_like):
        clues.is_table = clues.is_array = True
        clues.least_axes = max(clues.least_axes, 2)
        clues.must_be.add(SQUARE)
    shown = [*clues.examples, getattr(clues.default, "value", None)]
    is_real = clues.annotation == "float" or any(isinstance(each, float) for each in shown)
    clues.is_whole |= WHOLE in clues.must_be and not (is_real or clues.is_table or clues.is_index)


def _note_reduced(group: Sequence[Clues]) -> None:
    """Unless one is known to be the table, it is among those that could not be one number."""
    unknown = [
        clues
        for clues in group
        if clues.default is None and clues.annotation not in ("int", "float", "bool") and not clues.examples
        if not any(re.fullmatch(NAMES[rate], snake(clues.name)) for rate in _RATES)
    ]
    if not any(clues.is_table for clues in group):
        for clues in unknown:
            clues.is_reduced = clues.is_in_arithmetic = True
            clues.is_table = len(unknown) == 1 or is_plural_name(clues.name)


def _add_examples(clues: Clues, seen: Sequence[tuple[Any, bool]]) -> None:
    clues.examples = [value for value, _ in seen if value is not None]
    clues.is_array |= any(is_array and isinstance(value, list) for value, is_array in seen)
    clues.is_dict |= any(isinstance(value, dict) for value in clues.examples)
    clues.is_table |= any(isinstance(value, list | dict) for value in clues.examples)


def _value(source: SolutionFile, default: ast.expr | None) -> ast.expr | None:
    """A default may be a constant of the file."""
    if isinstance(default, ast.Name):
        made = [each for each in source.needed_by([default.id]) if isinstance(each, ast.Assign)]
        return made[-1].value if made else default
    return default


@cache
def _objects(source: SolutionFile) -> list[Clues]:
    return [
        clues for name in source.definitions for clues in parameter_clues(source, name) if clues.attributes
    ]


def attributes_in_file(source: SolutionFile, clues: Clues) -> dict[str, Clues]:
    """Of an argument, with all that the file shows of each. A student may read those that it does not."""
    alike = [
        other
        for other in _objects(source)
        if other.name == clues.name
        or (other.has_keys and clues.has_keys and len(other.attributes.keys() & clues.attributes.keys()) > 1)
    ]
    found: dict[str, Clues] = {}
    for key, each in (item for other in alike for item in other.attributes.items()):
        found[key] = pooled(replace(each, is_used=False), found.get(key, each))
    found |= {key: pooled(each, found.get(key, each)) for key, each in clues.attributes.items()}
    for key, made in as_allocated(source, set(found)).items():
        if key in found or (clues.has_keys and made.is_table):
            each = found.get(key, made)
            found[key] = pooled(each, made)
            if each.described and not rank(each):
                found[key].described += f" {made.described}"
    return found


def _constructors(source: SolutionFile, owner: str) -> list[ast.FunctionDef]:
    return list(
        filter(
            None,
            (
                source.function(f"{each.name}.{source.constructor(owner)}")
                for each in source.lineage(owner)[::-1]
            ),
        )
    )


def _constructed(source: SolutionFile, owner: str) -> dict[str, tuple[ast.expr, str]]:
    """Each attribute's first value, and the comment beside that."""
    made: dict[str, tuple[ast.expr, str]] = {}
    for node in (node for constructor in _constructors(source, owner) for node in ast.walk(constructor)):
        target = node.targets[0] if isinstance(node, ast.Assign) else getattr(node, "target", None)
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value and target:
            pairs = (
                zip(target.elts, getattr(node.value, "elts", ()))
                if isinstance(target, ast.Tuple)
                else [(target, node.value)]
            )
            comment = source.comment_beside(node)
            made |= {
                spelling(each)[5:]: (x, comment) for each, x in pairs if spelling(each).startswith("self.")
            }
    return made


def feeding_method(source: SolutionFile, method: str) -> str:
    """For a class whose state grows from nothing, as a buffer's does: the method by which it grows."""
    owner = method.partition(".")[0]
    empty = [
        name
        for name, (value, _) in _constructed(source, owner).items()
        if re.fullmatch(r"\[\]|(\w+\.)?deque\(.*|0\.0", ast.unparse(value))
    ]
    if not any(re.search(rf"self\.{name}\b", code_of(source, method)) for name in empty):
        return ""
    grows = rf"self\.({'|'.join(empty)})(\.append\(| [-+]?= )"
    for name, node in source.definitions.items():
        takes = isinstance(node, ast.FunctionDef) and parameters_of(node)
        if (
            name.startswith(f"{owner}.")
            and "._" not in name
            and takes
            and re.search(grows, code_of(source, name))
        ):
            return name
    return ""


def attribute_clues(source: SolutionFile, method: str) -> list[Clues]:
    """The tables and counters that a method reads from `self`, other than what its constructor is handed."""
    owner = method.partition(".")[0]
    classes = source.lineage(owner)
    constructors = _constructors(source, owner)
    handed = {parameter.arg for each in constructors for parameter, _ in parameters_of(each)}
    counted = {spelling(n.target) for each in classes for n in ast.walk(each) if isinstance(n, ast.AugAssign)}
    made = _constructed(source, owner)
    found = []
    for name, (value, comment) in made.items():
        text = ast.unparse(value)
        clues = Clues(name, text, None, comment or _description(source, name, list(_docs(source, method))))
        if sizes := sizes_of(value, {key: x for key, (x, _) in made.items()}):
            clues.described = f"shape ({', '.join(sizes)},) {clues.described}"
            clues.described += " positive definite" if re.search(r"eye|identity", text) else ""
        reader = Reader(source, owner)
        for scope in reached(source, method):
            reader.follow(scope, f"self.{name}", clues)
        in_class = Clues(name)
        for each in classes:
            reader.follow(each, f"self.{name}", in_class)
        clues = replace(pooled(clues, in_class), cells=in_class.cells)
        is_made_empty = sizes or re.search(r"zeros|ones|full|dict|Counter|^[\[{]", text)
        if clues.is_used and is_made_empty and not (isinstance(value, ast.Name) and value.id in handed):
            clues.is_table = True
            found.append(clues)
        elif clues.is_used and text == "0" and f"self.{name}" in counted:
            found.append(replace(clues, annotation="int"))
    return found


def reached(source: SolutionFile, name: str) -> list[ast.FunctionDef]:
    """The function, and the file's other functions and methods that it may call."""
    found, waiting = {}, [name]
    while waiting:
        current = waiting.pop()
        if current not in found and (function := source.function(current)):
            found[current] = function
            owner = name.partition(".")[0]
            waiting += [spelling(node).replace("self.", f"{owner}.") for node in ast.walk(function)]
    return list(found.values())


def unpackings(source: SolutionFile, name: str) -> list[list[str]]:
    """The names of each tuple that it takes apart, such as p, s2, r, done."""
    return [
        [spelling(each) for each in node.elts]
        for function in (*reached(source, name), *source.lineage(name.rpartition(".")[0]))
        for node in ast.walk(function)
        if isinstance(node, ast.Tuple) and isinstance(node.ctx, ast.Store)
    ]

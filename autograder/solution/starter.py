"""The students' starter: the instructor's file, without the bodies and without all that gives them away."""

import ast
import copy
import json
import re
from collections.abc import Collection, Iterator, Sequence

from autograder.solution.source import (
    DefinitionNode,
    SolutionFile,
    is_import,
    modules_in,
    names_bound,
    names_read,
)

_FOR_STAFF = re.compile(
    r"\b(solutions?|answer key|answers?:|instructors?|staff|TAs?|distribute|spoiler|rubric)\b", re.I
)
_STAFF_TAGS = re.compile(r"solution|remove|hide|hidden|instructor|staff", re.I)
_SHORTEST_QUOTE = 12


def _squeezed(text: str) -> str:
    return re.sub(r"\s+", "", text)


class Starter:
    def __init__(
        self, source: SolutionFile, graded: Collection[str], given: Collection[str], allowed: Collection[str]
    ):
        """`allowed` are the modules that students may import."""
        self.source, self.graded, self.given, self.allowed = source, graded, given, allowed
        self._kept = {
            statement: kept for statement in source.tree.body if (kept := self._for_students(statement))
        }
        shown = set().union(*map(names_read, self._kept.values()))
        self._read = shown.union(
            *(names_read(node) for node in source.needed_by(n.partition(".")[0] for n in graded))
        )
        hidden = [node for name, node in source.definitions.items() if not self._is_given(name)]
        statements = [each for node in hidden if isinstance(node, ast.FunctionDef) for each in ast.walk(node)]
        lines = [
            _squeezed(line)
            for node in statements
            if isinstance(node, ast.Assign | ast.AugAssign | ast.Return) and node.value
            for line in (ast.unparse(node.value), ast.get_source_segment(source.text, node.value) or "")
        ]
        self._secret_lines = [
            line for line in lines if len(line) >= _SHORTEST_QUOTE and re.search(r"[-+*/@]|max", line)
        ]

    def _is_given(self, name: str) -> bool:
        return name not in self.graded and (name in self.given or name.partition(".")[0] in self.given)

    def _for_students(self, statement: ast.stmt) -> ast.stmt | None:
        if isinstance(statement, DefinitionNode):
            is_last = self.source.definitions[statement.name] is statement
            return self._definition(statement, statement.name) if is_last else None
        is_assignment = isinstance(statement, ast.Assign | ast.AnnAssign)
        return statement if is_assignment and names_bound([statement]) & set(self.given) else None

    def _definition(self, node: DefinitionNode, name: str) -> ast.stmt | None:
        has_graded = any(each == name or each.startswith(f"{name}.") for each in self.graded)
        if not has_graded:
            return node if self._is_given(name) else None
        stub = copy.deepcopy(node)
        stub.body = [ast.Expr(ast.Constant(doc))] if (doc := self._docstring(node)) else []
        if isinstance(node, ast.ClassDef):
            for inner in node.body:
                if isinstance(inner, ast.FunctionDef):
                    stub.body += filter(None, [self._method(inner, name)])
                elif isinstance(inner, ast.Assign | ast.AnnAssign):
                    stub.body.append(inner)
            return stub
        return self._emptied(stub)

    def _method(self, node: ast.FunctionDef, owner: str) -> ast.stmt | None:
        name = f"{owner}.{node.name}"
        if self._is_given(name):
            return node
        is_asked = (
            name in self.graded
            or owner in self.graded
            or node.name in ("__init__", self.source.constructor(owner))
        )
        if not is_asked or (node.name.startswith("_") and node.name != "__init__"):
            return None
        stub = copy.deepcopy(node)
        stub.body = [ast.Expr(ast.Constant(doc))] if (doc := self._docstring(node)) else []
        return self._emptied(stub)

    def _emptied(self, stub: DefinitionNode) -> ast.stmt:
        """A default or decorator that is one of the withheld helpers goes too."""
        withheld = names_bound(s for s in self.source.tree.body if not is_import(s)) - {
            *self.given,
            *self.graded,
        }
        stub.decorator_list = [each for each in stub.decorator_list if not names_read(each) & withheld]
        if isinstance(stub, ast.FunctionDef):
            for defaults in (stub.args.defaults, stub.args.kw_defaults):
                for i, default in enumerate(defaults):
                    if default and names_read(default) & withheld:
                        defaults[i] = ast.Constant(None)
        stub.body.append(ast.Raise(ast.Name("NotImplementedError", ast.Load())))
        return stub

    def _docstring(self, node: DefinitionNode | ast.Module) -> str:
        """Without any paragraph that opens as a note for staff."""
        raw = ast.get_docstring(node, clean=False) or ""
        paragraphs = re.split(r"\n[ \t]*\n", raw)
        kept = [each for each in paragraphs if not _FOR_STAFF.search(" ".join(each.split()[:3]))]
        if isinstance(node, ast.Module):
            kept = [each for each in paragraphs if not self.gives_away(each)]
        indent = re.search(r"\n[ \t]*$", raw)
        return "\n\n".join(kept).rstrip() + (indent[0] if indent else "") if kept else ""

    def gives_away(self, text: str) -> bool:
        return bool(_FOR_STAFF.search(text)) or any(line in _squeezed(text) for line in self._secret_lines)

    def _shown(self, statements: Sequence[ast.stmt]) -> Iterator[str]:
        imports = []
        for statement in statements:
            is_used = bool(names_bound([statement]) & {*self._read, "annotations", "np", "*"})
            if is_import(statement) and is_used and set(modules_in(statement)) <= set(self.allowed):
                imports.append(ast.unparse(statement))
        yield from ["\n".join(imports)] if imports else []
        for statement in statements:
            if statement in self._kept:
                yield ast.unparse(ast.fix_missing_locations(self._kept[statement]))

    def given_source(self) -> str:
        """What is given, with its imports."""
        return "\n\n".join(
            self._shown([s for s in self.source.tree.body if is_import(s) or self._kept.get(s) is s])
        )

    def content(self) -> bytes:
        if self.source.file.is_notebook:
            return json.dumps(self._notebook(), indent=1, ensure_ascii=False).encode() + b"\n"
        doc = self._docstring(self.source.tree)
        opening = [ast.unparse(ast.Module([ast.Expr(ast.Constant(doc))], []))] if doc.strip() else []
        return ("\n\n\n".join([*opening, *self._shown(self.source.tree.body)]) + "\n").encode()

    def _notebook(self) -> dict[str, object]:
        original = json.loads(self.source.content)
        starts = {
            int(found[1]): number
            for number, line in enumerate(self.source.text.split("\n"), 1)
            if (found := re.fullmatch(r"# %% .*, cell (\d+)", line))
        }
        ends = dict(zip(starts, [*list(starts.values())[1:], len(self.source.text)]))
        cells: list[dict[str, object]] = []
        pending: list[dict[str, object]] = []  # Text is kept only if some code for students follows it.
        for_staff = False
        for number, cell in enumerate(original["cells"], 1):
            text, tags = "".join(cell["source"]), " ".join(cell.get("metadata", {}).get("tags", ()))
            if cell["cell_type"] == "markdown":
                if text.lstrip().startswith("#"):  # A heading for staff covers the text under it.
                    for_staff = bool(_FOR_STAFF.search(text.lstrip().partition("\n")[0])) and number > 1
                paragraphs = [each for each in text.split("\n\n") if not self.gives_away(each)]
                if paragraphs and not for_staff and not _STAFF_TAGS.search(tags):
                    pending.append(
                        {"cell_type": "markdown", "metadata": {}, "source": "\n\n".join(paragraphs)}
                    )
            elif number in starts:
                inside = [s for s in self.source.tree.body if starts[number] < s.lineno < ends[number]]
                if code := "\n\n\n".join(self._shown(inside)):
                    blank: dict[str, object] = {
                        "cell_type": "code",
                        "metadata": {},
                        "execution_count": None,
                        "outputs": [],
                    }
                    cells += [*pending, blank | {"source": code}]
                pending = []
        kernel = {"kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}}
        return {"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 4}

"""How a row and a table are typed."""

from collections.abc import Mapping

from autograder.base.yaml_text import YamlNode
from autograder.written.kinds.table.shapes import by_rows, drawn_row, drawn_table
from autograder.written.reading.kind import Control, Kind, OneLine, expected, kind_of, listed
from autograder.written.reading.model import Reading, StoredForm, flat
from autograder.written.reading.named import name_in, read_named, rejoined, unasked
from autograder.written.reading.names import Names

_SPARE_ROWS = "Leave blank the rows that you do not need."


def row_forms(form: StoredForm) -> dict[str, StoredForm]:
    shared = {name: form[name] for name in ("states", "aliases", "layout", "forced") if name in form}
    whole = {name: {"layout": [every]} for name, every in form.get("whole", {}).items()}
    return {
        name: {"kind": "row", "cells": cells, **shared, **whole.get(name, {})}
        for name, cells in form["rows"].items()
    }


def _read_row(form: StoredForm, node: YamlNode) -> Reading:
    """Only the key can tell whether a row with a 0 at each end has its terminal state first or last."""
    cells, states = form["cells"], form.get("states", [])
    node = drawn_row(node, Names(dict.fromkeys([*cells, *unasked(form)]), form.get("aliases", {})))
    ends = [s for s in states if s not in cells]
    orders = [states, [*cells, *ends]]
    doubt = f" (or with the last 0, not the first, for state {', '.join(ends)})"
    if orders[0] == orders[1] and len(ends) == 2:  # A corridor, whose terminal states are listed last.
        orders[1], doubt = [ends[0], *cells, ends[1]], " (or with a terminal state at each end)"
    reading = read_named(form, cells, node, True, orders)
    if not states or orders[0] == orders[1]:
        return reading
    other = read_named(form, cells, node, True, orders[::-1])
    if other.shown == reading.shown:
        return reading
    return reading._replace(shown=reading.shown + doubt, other=other)


def _read_table(form: StoredForm, node: YamlNode) -> Reading:
    down = {"states": list(form.get("whole", ())), "aliases": form.get("row_aliases", {})}
    rows = Names(dict.fromkeys([*form["rows"], *down["states"]]), form.get("row_aliases", {}))
    columns: dict[str, list[str]] = {}
    for row, cells in form["rows"].items():
        for column in cells:
            columns.setdefault(column, []).append(row)
    others = [column for every in form.get("whole", {}).values() for column in every]
    across = Names(dict.fromkeys([*columns, *others, *unasked(form)]), form.get("aliases", {}))
    node = rejoined(
        drawn_table(node, rows, across), lambda text: name_in(text, rows) or name_in(text, across)
    )
    if not any(rows.find(flat(key, 200)) for key, _ in node.pairs or ()):
        node = by_rows(node, rows, columns, across)
    table = read_named(down, row_forms(form), node)
    if not any(row.other for row in (table.value or {}).values()):
        return table
    return table._replace(other=table._replace(value={r: row.other or row for r, row in table.value.items()}))


def _expected(inner: Mapping[str, StoredForm]) -> list[str]:
    """With no sentence repeated."""
    users: dict[str, list[str]] = {}
    for name, form in inner.items():
        for sentence in expected(form):
            users.setdefault(sentence.removeprefix("Each entry: "), []).append(name)
    if len(users) == 1:
        return [f"Each entry: {sentence}" for sentence in users]
    return [f"{listed(names)}: {sentence}" for sentence, names in users.items()]


def _table_expected(form: StoredForm) -> list[str]:
    spare = [_SPARE_ROWS] if form.get("open") else []
    return [*_expected(row_forms(form)), *spare]


def _cell_control(form: StoredForm, state: str, cell: StoredForm) -> Control:
    """A state offers only its own actions."""
    made = kind_of(cell).control(cell)
    if "options" in made and state in form.get("legal", {}):
        return made | {"options": [option for option in made["options"] if option in form["legal"][state]]}
    return made


def _control(form: StoredForm, rows: Mapping[str, Mapping[str, StoredForm]]) -> Control:
    cells = [cell for row in rows.values() for cell in row.values()]
    asked = {name for row in rows.values() for name in row}
    hints = dict.fromkeys(" ".join(expected(cell)) for cell in cells if "options" not in cell)
    if any(cell.get("every") for cell in cells):
        hints["Tick every best action."] = None
    if form.get("open"):
        hints[_SPARE_ROWS] = None
    return {
        "type": "table",
        "named": "rows" in form,
        "rows": [
            [row, [[name, _cell_control(form, name, cell)] for name, cell in cells.items()]]
            for row, cells in rows.items()
        ],
        "columns": [name for every in form.get("whole", {}).values() for name in every if name in asked],
        "hint": " ".join(hints),
        **{name: form[name] for name in ("layout", "forced", "headings", "corner", "open") if name in form},
    }


def _skeleton(cells: Mapping[str, StoredForm]) -> dict[str, None]:
    """A cell that is likely to hold commas gets a line of its own."""
    is_short = all(
        cell["kind"] in ("number", "choice", "actions") and not cell.get("every") for cell in cells.values()
    )
    return OneLine(dict.fromkeys(cells)) if is_short else dict.fromkeys(cells)


ROW = Kind(
    _read_row,
    lambda form: _expected(form["cells"]),
    lambda form: _control(form, {"": form["cells"]}),
    lambda form: _skeleton(form["cells"]),
)
KIND = Kind(
    _read_table,
    _table_expected,
    lambda form: _control(form, form["rows"]),
    lambda form: {name: _skeleton(cells) for name, cells in form["rows"].items()},
)

"""A table of which only a part is asked for."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

from autograder.written.answers import ONLY_ROW, Definitions, Own, TableAnswer, WrongAnswer


def only_rows(table: TableAnswer, rows: Collection[Any]) -> TableAnswer:
    return _only(table, lambda row, column: row in rows)


def only_columns(table: TableAnswer, columns: Collection[Any]) -> TableAnswer:
    return _only(table, lambda row, column: column in columns)


def _only(table: TableAnswer, is_asked: Callable[[Any, Any], bool]) -> TableAnswer:
    """The rule still sees a whole table, with the key's values where nothing is asked."""

    def part_of(whole: Any) -> Any:
        rows = {r: {c: x for c, x in row.items() if is_asked(r, c)} for r, row in whole.items()}
        return {r: row for r, row in rows.items() if row}

    def rule(steps: Definitions, own: Own) -> Any:
        assert table.rule
        theirs = table.as_rows(own.this)
        whole = {r: row | theirs.get(r, {}) for r, row in table.as_rows(table.own()).items()}
        found = table.rule(steps, own._replace(this=table.from_rows(whole)))
        return table.from_rows(part_of(table.as_rows(found)))

    return replace(
        table,
        rows=part_of(table.rows),
        rule=rule if table.rule else None,
        printed=table.printed and table.from_rows(part_of(table.as_rows(table.printed)) or {ONLY_ROW: {}}),
        whole={},
        wrong=[
            WrongAnswer(_only(each.answer, is_asked), each.advice, each.name)
            for each in table.wrong
            if isinstance(each.answer, TableAnswer)
        ],
    )

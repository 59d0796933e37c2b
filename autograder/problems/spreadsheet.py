"""A list of transitions as a spreadsheet saves it.

The header gives the separator. Columns may come in any order, and other columns, empty rows and notes of one
cell are passed over. A state that starts no row is terminal, unless it looks like a misspelling.
With no column of actions it is a Markov reward process.
"""

import csv
import io
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from autograder.base.yaml_model import Source, read_text
from autograder.problems.listed import ListedModel, ListedOutcome
from autograder.problems.numbers import literal
from autograder.problems.problem import END, STEP, unused
from autograder.problems.spec import COLUMNS
from autograder.problems.spellings import Spellings, bare, with_plain_numbers

SEPARATORS = ",;\t|"
HEADER_WITHIN = 50  # Rows.
_HEADINGS = {
    "state": ("state", "s", "from"),
    "action": ("action", "a"),
    "next_state": ("nextstate", "next", "s'", "s2", "to"),
    "probability": ("probability", "prob", "p"),
    "reward": ("reward", "r"),
    "done": ("done", "isdone", "terminal", "isterminal", "terminated", "terminates", "ends", "episodeends"),
}
_SPELLINGS = {heading: column for column, headings in _HEADINGS.items() for heading in headings}
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_FLAGS = _TRUTHS | dict.fromkeys(("1", "t", "y", "x"), True) | dict.fromkeys(("0", "f", "n", ""), False)
_ENDS = re.compile(r"(?i)done|termin|absorb|final|finish|over$|stop|(?<![a-z])end")
_PAYS = re.compile(
    r"(?i)^(?!.*(expected|total|mean|average|weighted|prob)).*(cost|penalt|bonus|reward|payoff)"
)
_DECIMAL_COMMA = re.compile(r"[-+−]?\d*,\d+(?:[eE][-+]?\d+)?\s?%?")
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")


SourcedRow = tuple[list[str], Source]


class _Header(NamedTuple):
    cells: list[str]
    positions: Mapping[str, int]  # Of each column that we know.
    separator: str


def read_spreadsheet(path: Path, terminal: Sequence[str] = (), needs_rewards: bool = True) -> ListedModel:
    below, header = _after_header(read_text(path), path, needs_rewards)
    rows, declared = [], set(terminal)
    for cells, place in below:
        filled = [cell for cell in cells if cell]
        if len(filled) == 1 and len(re.split(f"[{SEPARATORS}]", filled[0])) < len(COLUMNS):
            declared.add(filled[0])
        elif filled and cells != header.cells:
            rows.append((cells + [""] * (len(header.cells) - len(cells)), place))
    if not rows:
        raise Source(path).error("there are no transitions. Put one in each row below the header.")
    lines = _with_decimal_points([_line(row, header) for row in rows], header.separator)
    lines = _with_one_spelling(lines, declared)
    _check_other_columns(rows, header)
    _check_for_split_numbers(rows, header)
    _check_for_shorthand(lines)
    if "done" in header.positions:
        lines, ends = _ending_where_done(lines, [_flag(row, header.positions["done"]) for row in rows])
        declared |= ends
    return ListedModel(lines, _terminals(lines, declared))


def csv_rows(text: str, separator: str, path: Path) -> Iterator[SourcedRow]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            yield [" ".join(cell.split()) for cell in row], Source(path, line=reader.line_num)
    except csv.Error as error:
        raise Source(path, line=reader.line_num).error(
            f"{error}. Look for a quote that is not closed."
        ) from None


def _after_header(text: str, path: Path, needs_rewards: bool) -> tuple[Iterator[SourcedRow], _Header]:
    """The rows below the header, and the header."""
    needed = [column for column in COLUMNS if column != "action" and (needs_rewards or column != "reward")]
    nearest: tuple[set[str], Source] = set(), Source(path)
    for separator in SEPARATORS:
        rows = csv_rows(text, separator, path)
        for _, (row, place) in zip(range(HEADER_WITHIN), rows):
            names = [_SPELLINGS.get(re.sub(r"[\s_.?-]", "", cell.lower()), "") for cell in row]
            found = set(names) - {""}
            # A further column may be the actions under another name.
            others = [cell for cell, name in zip(row, names) if cell and not name]
            if found.issuperset(needed) and ("action" in found or not others):
                if repeated := [column for column in _HEADINGS if names.count(column) > 1]:
                    raise place.error(f"two columns are headed {repeated[0]!r}. Rename or remove one.")
                return rows, _Header(row, {name: names.index(name) for name in found}, separator)
            if len(found) > max(1, len(nearest[0])):
                nearest = found, place
    missing = " or ".join(repr(column) for column in COLUMNS if column not in nearest[0])
    fault = f"the header has no column {missing}" if nearest[0] else "there is no header"
    raise nearest[1].error(f"{fault}. Head the columns {','.join(COLUMNS)}.")


def _line(row: SourcedRow, header: _Header) -> ListedOutcome:
    cells, place = row
    if any(cells[len(header.cells) :]):
        raise place.error(
            f"this row has {len(cells)} cells, and the header has {len(header.cells)}. "
            "Put quotes around a name or a number that has a comma in it."
        )
    named = {"action": STEP, "reward": "0"} | {name: cells[i] for name, i in header.positions.items()}
    if empty := [column for column in COLUMNS if not named[column]]:
        raise place.error(f"the {empty[0]!r} cell is empty. Fill in all five cells of each row.")
    s, a, s2, p, r = (named[column] for column in COLUMNS)
    return ListedOutcome(s, a, s2, p.lstrip("'="), r.lstrip("'="), place)


def _check_other_columns(rows: Sequence[SourcedRow], header: _Header) -> None:
    """Notes are passed over, but not a column that seems to be part of the MDP."""
    for i, heading in enumerate(header.cells):
        values = {cells[i].lower() for cells, _ in rows} - {""}
        if i in header.positions.values() or not values:
            continue
        if _PAYS.search(heading) and all(map(literal, values - {"0"})) and values != {"0"}:
            raise Source(rows[0][1].path).error(
                f"the column {heading!r} seems to change what a step pays, and we read one reward for each. "
                "Work it into the column 'reward', or remove it."
            )
        is_flag = _ENDS.search(heading) and set(map(with_plain_numbers, values)) <= _FLAGS.keys()
        if (len(values) > 1 and values <= _TRUTHS.keys()) or (is_flag and "done" not in header.positions):
            raise Source(rows[0][1].path).error(
                f"the column {heading!r} is true in some rows and false in others. "
                "If it says that the episode ends, head it 'done'. Otherwise remove it."
            )
        if len(values) > 1 and heading.lower() in ("gamma", "γ", "discount"):
            raise Source(rows[0][1].path).error(
                f"the column {heading!r} gives several discounts, and an MDP has one. Remove the column."
            )


def _check_for_split_numbers(rows: Sequence[SourcedRow], header: _Header) -> None:
    """Without quotes, the end of `1,500` lands in the next column, where it might pass for a note."""
    reward = header.positions.get("reward", len(header.cells))
    if header.separator != "," or reward + 1 in (*header.positions.values(), len(header.cells)):
        return
    pairs = [(cells[reward : reward + 2], place) for cells, place in rows if cells[reward + 1 :]]
    if all(literal(after) is not None for (_, after), _ in pairs):  # It is a column of numbers.
        return
    for pair, place in pairs:
        if re.fullmatch(r"[-+−]?\d+,\d+", text := ",".join(pair)):
            raise place.error(
                f"the reward may be {pair[0]} or {text}. Write it with no comma, or clear the next cell."
            )


def _check_for_shorthand(lines: Sequence[ListedOutcome]) -> None:
    """A ditto mark, a wildcard or a row that is commented out would make a state of its own."""
    reached = {line.next_state for line in lines}
    for line in lines:
        if line.state not in reached and re.fullmatch(r"""[*"〃″^]+|''|(#|//)\D.*""", line.state):
            raise line.place.error(
                f"nothing leads to a state called {line.state!r}. Write the state's name, or delete the row."
            )


def _flag(row: SourcedRow, position: int) -> bool:
    cells, place = row
    if (flag := _FLAGS.get(with_plain_numbers(cells[position].lower()))) is None:
        raise place.error(f"whether this step ends the episode is {cells[position]!r}. Write true or false.")
    return flag


def _ending_where_done(
    lines: Sequence[ListedOutcome], flags: Sequence[bool]
) -> tuple[list[ListedOutcome], set[str]]:
    """As in Gymnasium's tables, a step that is done has no future, whatever state it names."""
    starts = {line.state for line in lines}
    active = {
        line.state
        for line, done in zip(lines, flags)
        if not done or line.next_state != line.state or literal(line.reward) != 0
    }
    end = unused(END, active)
    kept = [
        line._replace(next_state=end) if done and line.next_state in active else line
        for line, done in zip(lines, flags)
        if line.state in active
    ]
    ends = {line.next_state for line, done in zip(lines, flags) if done and line.next_state not in active}
    known = starts | ends
    for line, done in zip(lines, flags):
        if not done and line.next_state not in known:
            raise line.place.error(
                f"this step does not end the episode, but no row starts from {line.next_state!r}. "
                "Add its rows, or mark the step as done."
            )
    if not kept:
        raise lines[0].place.error("every row is a loop that ends the episode and pays nothing.")
    return kept, {end, *ends}


def _with_one_spelling(lines: list[ListedOutcome], declared: Collection[str]) -> list[ListedOutcome]:
    """A column of whole numbers is often saved as 3.0 beside another's 3."""
    first: dict[str, str] = {}

    def spelled(name: str) -> str:
        return name if name in declared else first.setdefault(with_plain_numbers(name), name)

    names = dict.fromkeys([*(line.state for line in lines), *(line.next_state for line in lines)])
    states = {name: spelled(name) for name in names}
    return [line._replace(state=states[line.state], next_state=states[line.next_state]) for line in lines]


def _with_decimal_points(lines: list[ListedOutcome], separator: str) -> list[ListedOutcome]:
    """`0,5` is a half. The file's other numbers must tell whether `1,250` or `1.250` is over a thousand."""
    cells = {cell: line.place for line in reversed(lines) for cell in (line.probability, line.reward)}
    commas = {cell for cell in cells if _DECIMAL_COMMA.fullmatch(cell)}
    if not commas and separator == ",":
        return lines
    telling = {cell for cell in cells if not _THOUSANDS.fullmatch(cell)} | {
        line.probability for line in lines
    }
    decimal_commas = not commas.isdisjoint(telling)
    decimal_points = any("." in cell for cell in telling)
    for cell, place in cells.items():
        is_clear = decimal_commas != decimal_points and ("," in cell) == decimal_commas
        if _THOUSANDS.fullmatch(cell) and not is_clear:
            whole, decimal = re.sub("[.,]", "", cell), cell.replace(",", ".")
            raise place.error(
                f"{cell!r} could be {whole} or {decimal}. Write it without a thousands separator."
            )
    fixed = {cell: cell.replace(",", ".") if cell in commas else cell for cell in cells}
    return [line._replace(probability=fixed[line.probability], reward=fixed[line.reward]) for line in lines]


def _terminals(lines: Sequence[ListedOutcome], declared: set[str]) -> dict[str, Source]:
    starts = {line.state for line in lines}
    ends = {line.next_state: line.place for line in lines if line.next_state not in starts}
    spellings = Spellings(starts if ends.keys() - declared else ())
    by_bare_name = {bare(s): s for s in sorted(starts) if bare(s)}
    unreached = (
        starts - {lines[0].state} - {line.next_state for line in lines if line.next_state != line.state}
    )
    for s, place in ends.items():
        if s in declared:
            continue
        if len(several := re.split(r" ?[,;/|] ?| or ", s)) > 1 and starts.issuperset(several):
            raise place.error(f"{s!r} names several states. Give each its own row and probability.")
        meant = spellings.meant(s) or by_bare_name.get(bare(s))
        # A and a may well be two states, unless nothing leads to one of them.
        if meant and (len(s) > 1 or meant in unreached):
            raise place.error(
                f"the state {s!r} has no actions. Did you mean {meant!r}? "
                "If it ends the episode, add a row with only its name."
            )
    return ends

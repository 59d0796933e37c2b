"""A drawn grid. The state `(x, y)` is column x and row y, counted from 1 at the bottom left."""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from autograder.base.yaml_model import Source
from autograder.documents.content import Cell, Text
from autograder.documents.content import literal as as_text
from autograder.problems.numbers import NumberReader, literal
from autograder.problems.problem import END, EXIT, Dynamics, Spot, check_rectangle, payment, rows_of, squeezed
from autograder.problems.spec import ProblemSpec
from autograder.questions.algebra import formula_tex
from autograder.questions.grids import STEPS
from reference.engine.model import MAX_STATES
from reference.mdp import Transitions
from reference.types import Number

WALL, START, OPEN = "#", "S", (".", "_", "S")
MapRows = list[tuple[Sequence[str], Source]]


class _Jump(NamedTuple):
    to: Cell
    reward: Number
    on_arrival: bool


def grid_world(drawing: str, spec: ProblemSpec, numbers: NumberReader, source: Source) -> Dynamics:
    grid = _Grid(drawing, spec, numbers, source)
    places = {name: grid.rows[r][1] for (r, _), name in grid.names.items()}
    return Dynamics(
        grid.transitions(),
        lambda s: places.get(s, source),
        [[grid.spot((r, c)) for c in range(len(row))] for r, (row, _) in enumerate(grid.rows)],
        {direction: direction for direction in STEPS},
        list(grid.rules()),
    )


def _squares(drawing: str, named: Collection[str], place: Source) -> MapRows:
    """Squares stand between spaces. In a drawing with no spaces, each character is one."""
    lines = rows_of(drawing, place)
    packed = not any(
        len(line.split()) > 1 or line in named or (literal(line) is not None and line.strip(".") == line)
        for line, _ in lines
    )
    rows: MapRows = [(line if packed else line.split(), at) for line, at in lines]
    check_rectangle(rows)
    if (size := len(rows) * len(rows[0][0])) >= MAX_STATES:
        raise place.error(f"the grid has {size:,} squares, and the limit is {MAX_STATES - 1:,}.")
    return rows


class _Grid:
    """The numbers are read in a fixed order, since that is the order in which variants draw them."""

    def __init__(self, drawing: str, spec: ProblemSpec, numbers: NumberReader, source: Source) -> None:
        self.spec, self.numbers, self.source = spec, numbers, source
        by_name = spec.rewards if isinstance(spec.rewards, dict) else {}
        self.named = {*spec.exits, *by_name, *spec.jumps, *(jump.to for jump in spec.jumps.values())}
        self.rows = rows = _squares(drawing, self.named, source.at("grid"))
        self.signs = {(r, c): s for r, (row, _) in enumerate(rows) for c, s in enumerate(row) if s != WALL}
        self.names = {(r, c): f"({c + 1}, {len(rows) - r})" for r, c in self.signs}
        if not self.signs:
            raise source.at("grid").error("the grid is all walls. Draw an open square as a dot.")
        self.noise = numbers.share(spec.noise, "noise", source.at("noise"))
        self.living = numbers.read(spec.living_reward, "living_reward", source.at("living_reward"))
        self.exits = self._exits()
        self.rewards = self._rewards()
        self.jumps = self._jumps()
        self.bump = None
        if spec.bump_reward is not None:
            self.bump = numbers.read(spec.bump_reward, "bump_reward", source.at("bump_reward"))
        self.exits_on_arrival = spec.exits_pay == "on_arrival"
        self.rewards_on_arrival = (spec.rewards_pay or spec.exits_pay) == "on_arrival"

    def _exits(self) -> dict[Cell, Number]:
        place = self.source.at("exits")
        named = {
            name: self.numbers.read(r, f"exit {name}", place.at(name)) for name, r in self.spec.exits.items()
        }
        if unused := named.keys() - self.signs.values():
            raise place.at(min(unused)).error(f"the exit {min(unused)!r} is not in the grid. Draw it.")
        exits = {}
        for cell, sign in self.signs.items():
            place = self.rows[cell[0]][1]
            if sign in named:
                exits[cell] = named[sign]
            elif literal(sign) is not None or (".." in sign and sign.strip(".")):
                exits[cell] = self.numbers.read(sign, f"exit {self.names[cell]}", place)
            elif sign not in OPEN and sign not in self.named:
                raise place.error(
                    f"square {cell[1] + 1} of this row is {sign[:20]!r}. Use . for an open square, "
                    "S for the start, # for a wall or a number for an exit, "
                    "or name it under 'exits', 'rewards' or 'jumps'."
                )
        self._check_exits_are_meant(exits)
        return exits

    def _check_exits_are_meant(self, exits: Collection[Cell]) -> None:
        """People also draw a grid as the reward of each square, which we would read as all exits."""
        if any(sign in OPEN and sign != START for sign in self.signs.values()):
            return
        entered = {(r + dr, c + dc) for r, c in self.signs.keys() - exits for dr, dc in STEPS.values()}
        for cell in exits:
            if cell not in entered and self.signs[cell] not in self.named:
                raise self.rows[cell[0]][1].error(
                    f"a number is an exit, so no move reaches square {cell[1] + 1} of this row. Draw an open "
                    "square as a dot, and give its reward under 'living_reward' or 'rewards'."
                )

    def _cells(self, name: str, place: Source) -> list[Cell]:
        """The squares that are drawn with this sign, or the one at this (x, y)."""
        found = [cell for cell, sign in self.signs.items() if sign == name]
        found = found or [cell for cell, state in self.names.items() if squeezed(state) == squeezed(name)]
        if not found:
            raise place.error(
                f"there is no square {name!r}. Draw it in the grid, or give an open square's (x, y)."
            )
        return found

    def _open_cells(self, name: str, place: Source) -> list[Cell]:
        cells = self._cells(name, place)
        if not self.exits.keys().isdisjoint(cells):
            raise place.error(f"{name!r} is an exit, where the episode ends. Remove one or the other.")
        return cells

    def _rewards(self) -> dict[Cell, Number]:
        typed, place = self.spec.rewards or {}, self.source.at("rewards")
        if isinstance(typed, str):
            return self._drawn_rewards(typed, place)
        rewards: dict[Cell, Number] = {}
        for name, text in typed.items():
            if name == "otherwise":
                raise place.at(name).error("in a grid, 'living_reward' is the reward of the other squares.")
            reward = self.numbers.read(text, f"the reward of {name}", place.at(name))
            rewards |= dict.fromkeys(self._open_cells(name, place.at(name)), reward)
        return rewards

    def _drawn_rewards(self, drawing: str, place: Source) -> dict[Cell, Number]:
        rows = [(line.split(), at) for line, at in rows_of(drawing, place)]
        if [len(row) for row, _ in rows] != [len(row) for row, _ in self.rows]:
            raise place.error("draw the rewards in the grid's own shape, with spaces between the squares.")
        rewards = {}
        for r, (row, at) in enumerate(rows):
            for c, text in enumerate(row):
                if text in (*OPEN, WALL):
                    continue
                if (r, c) not in self.names or (r, c) in self.exits:
                    raise at.error(f"square {c + 1} of this row is a wall or an exit. Put a dot there.")
                rewards[r, c] = self.numbers.read(text, f"the reward of {self.names[r, c]}", at)
        return rewards

    def _jumps(self) -> dict[Cell, _Jump]:
        jumps: dict[Cell, _Jump] = {}
        for name, jump in self.spec.jumps.items():
            place = self.source.at("jumps", name)
            to, *others = self._cells(jump.to, place)
            if others:
                raise place.error(f"several squares are called {jump.to!r}. A jump leads to one.")
            reward = None
            if jump.reward is not None:
                reward = self.numbers.read(jump.reward, f"the reward of the jump from {name}", place)
            jumps |= dict.fromkeys(
                self._open_cells(name, place), _Jump(to, reward, jump.when == "on_arrival")
            )
        if any(jump.to in jumps and jumps[jump.to].on_arrival for jump in jumps.values()):
            raise self.source.at("jumps").error("a jump leads into another. Name the square where it ends.")
        return jumps

    def _move(self, cell: Cell, step: Cell) -> tuple[Cell, Number]:
        """Where it ends, and what it pays: the living reward, unless there are special ones."""
        to, special = (cell[0] + step[0], cell[1] + step[1]), []
        if cell in self.jumps and not self.jumps[cell].on_arrival:
            to, special = self.jumps[cell].to, [self.jumps[cell].reward]
        elif to not in self.names:
            to, special = cell, [self.bump]
        elif to in self.jumps and self.jumps[to].on_arrival:
            to, special = self.jumps[to].to, [self.jumps[to].reward]
        special.append(self.rewards.get(to if self.rewards_on_arrival else cell))
        if self.exits_on_arrival:
            special.append(self.exits.get(to))
        paid = [reward for reward in special if reward is not None]
        return to, sum(paid) if paid else self.living

    def transitions(self) -> Transitions:
        straight, aside = 1 - self.noise, self.noise / 2

        def outcomes(cell: Cell, down: int, right: int) -> list[tuple[Number, str, Number]]:
            found: list[tuple[Number, str, Number]] = []
            for p, step in (straight, (down, right)), (aside, (right, down)), (aside, (-right, -down)):
                to, r = self._move(cell, step)
                s2 = self.names[to]
                for i, (earlier, *result) in enumerate(found):
                    if result == [s2, r]:
                        found[i] = earlier + p, s2, r
                        break
                else:
                    found.append((p, s2, r))
            return [outcome for outcome in found if outcome[0]]

        table: dict[str, dict[str, list[tuple[Number, str, Number]]]] = {}
        for cell, s in self.names.items():
            if cell in self.exits:
                table[s] = {} if self.exits_on_arrival else {EXIT: [(Fraction(1), END, self.exits[cell])]}
            elif cell in self.jumps and self.jumps[cell].on_arrival:
                table[s] = {}  # Nobody ever stands there.
            else:
                table[s] = {direction: outcomes(cell, *step) for direction, step in STEPS.items()}
        return table | ({END: {}} if self.exits and not self.exits_on_arrival else {})

    def spot(self, cell: Cell) -> Spot:
        if cell not in self.signs:
            return Spot(None)
        sign = self.signs[cell]
        label = as_text(sign) if sign == START or (sign in self.named and sign not in OPEN) else ""
        if cell in self.exits:
            return Spot(self.names[cell], label, ends=True, pays=payment(self.exits[cell]))
        pays = payment(self.rewards[cell]) if cell in self.rewards else ""
        return Spot(self.names[cell], label, start=sign == START, pays=pays)

    def rules(self) -> Iterator[Text]:
        yield "The state $(x, y)$ is the square in column $x$ and row $y$, counted from 1 at the bottom left."
        slip = (
            f"A move goes as intended with probability ${formula_tex(1 - self.noise)}$, "
            f"and slips to each side with probability ${formula_tex(self.noise / 2)}$."
        )
        moving = slip if self.noise else "A move always goes as intended."
        yield f"The actions are up, down, left and right. {moving}"
        bump = "" if self.bump is None else f", and pays ${formula_tex(self.bump)}$"
        yield f"A move into a wall or off the grid leaves the agent where it is{bump}."
        yield from self._jump_rules()
        if self.rewards:
            way = "ends in" if self.rewards_on_arrival else "starts from"
            yield f"A move that {way} a numbered square with a single border pays that number."
        special = (
            self.bump is not None or self.rewards or any(j.reward is not None for j in self.jumps.values())
        )
        living = f"Each {'other move' if special else 'move'} pays ${formula_tex(self.living)}$."
        square = "a square with a double border" if self.rewards else "a numbered square"
        if not self.exits:
            yield living
        elif self.exits_on_arrival:
            yield f"{living} A move into {square} pays that number instead, and ends the episode."
        else:
            ending = "which pays that number and ends the episode"
            yield f"{living} In {square} the only action is exit, {ending}."

    def _jump_rules(self) -> Iterator[Text]:
        for name, typed in self.spec.jumps.items():
            jump = self.jumps[self._cells(name, self.source)[0]]
            way = "A move into" if jump.on_arrival else "Every move from"
            pays = "" if jump.reward is None else f", and pays ${formula_tex(jump.reward)}$"
            yield f"{way} {as_text(name)} takes the agent to {as_text(typed.to)}{pays}."

"""The vocabulary in which cases are drawn. Every choice is one call of `below`, whoever supplies it."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

from autograder.code.declaring.names import Name
from autograder.code.declaring.themes import Rewards, Theme
from reference.types import Episode, Outcome, QValues, Row, Table, Values

T = TypeVar("T")

# The range of rewards, and of other values, for each kind of numbers.
RANGES = {
    "mixed": ((-10, 10), (-20, 20)),
    "positive": ((1, 10), (1, 20)),
    "negative": ((-10, -1), (-20, -1)),
    "large": ((-990, 990), (-20_000, 20_000)),
    "wide": ((-200, 200), (-400, 400)),
    "very negative": ((-990, -600), (-95_000, -15_000)),
    "tied": ((-1, 1), (-2, 1)),
    "zero": ((0, 0), (0, 0)),
}
RUNGS = 11


class Unsuitable(Exception):
    """This draw would not be a fair case."""


_parsed = cache(Fraction)  # The same few numbers are wanted in every draw.


def fractions(text: str) -> list[Fraction]:
    return list(map(_parsed, text.split()))


def with_rewards_by(rewards: Rewards, P: Table) -> Table:
    """The model with one reward for leaving each state, or for reaching it, if that is all it may have."""
    if rewards not in ("state", "arrival"):
        return P
    paid: dict[Any, Fraction] = {s: Fraction(0) for s in P if not P[s]}  # A terminal would pay for ever.

    def reward(s: Any, s2: Any, r: Fraction) -> Fraction:
        return paid.setdefault(s if rewards == "state" else s2, r)

    return {s: {a: [(p, s2, reward(s, s2, r), done) for p, s2, r, done in P[s][a]] for a in P[s]} for s in P}


class Role(NamedTuple):
    """What an argument is for. Variants of a role share its name."""

    name: str
    draw: "Callable[[Draw], Any]"
    annotation: str = "Any"  # For the starter.
    conventions: Sequence[str] = ()  # What the starter must say about it.
    shape: Callable[[Any], Any] | None = None  # From the stored data to the object that is handed over.
    themed: bool = True  # Whether it follows the themes that need it, such as "gamma = 0".


class Draw:
    """One case in the making. `draw[role]` is that role's value in it, drawn when it is first wanted."""

    def __init__(self, below: Callable[[int], int], theme: Theme, seed: str = "") -> None:
        self.below, self.theme, self.seed = below, theme, seed
        self.coarse = theme.by_hand or theme.numbers == "tied"
        self._roles: dict[str, Role] = {}
        self._made: dict[Callable[[Draw], Any], Any] = {}
        self._values: dict[str, Any] = {}

    def arguments(self, parameters: Mapping[str, Role]) -> tuple[Any, ...]:
        """Where parameters share a role, the other roles follow the first of them."""
        first = {role.name: name for name, role in reversed(list(parameters.items()))}
        self._roles = {role: parameters[name] for role, name in first.items()}
        return tuple(
            self[role] if first[role.name] == name else role.draw(self) for name, role in parameters.items()
        )

    def has(self, role: Role) -> bool:
        return role.name in self._roles

    def __getitem__(self, role: Role) -> Any:
        if role.name not in self._values:
            self._values[role.name] = self._roles.get(role.name, role).draw(self)
        return self._values[role.name]

    def first(self, *roles: Role) -> None:
        """Draws these now, if the case has them. The order of the draws decides what a seed gives."""
        for role in filter(self.has, roles):
            self[role]

    def once(self, make: "Callable[[Draw], T]") -> T:
        """For roles that are parts of one thing."""
        if make not in self._made:
            self._made[make] = make(self)
        made: T = self._made[make]
        return made

    def between(self, low: int, high: int) -> int:
        return low + self.below(high - low + 1) if high > low else low

    def pick(self, options: Sequence[T]) -> T:
        return options[self.between(0, len(options) - 1)]

    def one_in(self, n: int) -> bool:
        return self.below(n) == n - 1

    def shuffled(self, items: Sequence[T]) -> list[T]:
        rest = list(items)
        return [rest.pop(self.between(0, len(rest) - 1)) for _ in items]

    def count(self, by_hand: tuple[int, int], usual: tuple[int, int], big: tuple[int, int]) -> int:
        return self.between(*(by_hand if self.theme.by_hand else big if self.theme.size == "big" else usual))

    def _number(self, low: int, high: int) -> Fraction:
        if self.theme.by_hand and high - low > 100:
            return Fraction(100 * self.between(-(-low // 100), high // 100))
        scale = 1 if self.coarse else 100
        steps = (high - low) * scale + 1
        # A stride scatters the small choices, which Hypothesis favours, over the whole range.
        return Fraction(low * scale + (self.between(1, steps) * 7919) % steps, scale)

    def reward(self) -> Fraction:
        return self._number(*RANGES[self.theme.numbers][0])

    def value(self) -> Fraction:
        small = self.theme.by_hand and self.theme.numbers in ("mixed", "positive")
        return self._number(*RANGES[self.theme.numbers][0 if small else 1])

    def gamma(self, highest: int = 99) -> Fraction:
        if self.theme.gamma is not None:
            return self.theme.gamma
        return (
            self.pick(fractions("0.5 0.5 0.8 0.25 1"))
            if self.coarse
            else Fraction(highest - self.below(highest), 100)
        )

    def rate(self) -> Fraction:
        if self.theme.rate is not None:
            return self.theme.rate
        return (
            self.pick(fractions("0.25 0.5 0.1 0.4"))
            if self.theme.by_hand
            else Fraction(self.between(1, 99), 100)
        )

    def tol(self) -> Fraction:
        return self.theme.tol or Fraction(
            1, 10 ** self.pick((6, 6, 9) if self.theme.by_hand else (6, 4, 3, 5, 8, 9))
        )

    def actions(self, most: int = 3) -> list[Name]:
        """Some of the actions. They need not start at the first, nor come in order."""
        n = self.count((1, most), (2, 3) if self.theme.close else (1, most), (most + 1, most + 2))
        if self.theme.numbered:
            return [Name("action", i) for i in range(max(n, 2))]
        if self.theme.by_hand:
            first = 1 if self.one_in(4) else 0
            return [Name("action", first + i) for i in range(4 if self.one_in(12) else n)]
        return self.shuffled([Name("action", i) for i in range(n + self.below(2))])[:n]

    def states(self, n: int, terminals: int) -> tuple[list[Name], list[Name]]:
        """The states in the order of a table's keys, and in an order that puts the terminals last."""
        order = self.shuffled(range(n + terminals)) if self.one_in(2) else list(range(n + terminals))
        ranked = [Name("state" if rank < n else "terminal", i) for rank, i in enumerate(order)]
        in_order = self.theme.by_hand or self.theme.numbered or self.one_in(2)
        return sorted(ranked, key=lambda s: s.number) if in_order else ranked, ranked

    def probabilities(self, n: int) -> list[Fraction]:
        whole = 4 if self.coarse else 16 if self.theme.numbered else self.pick((20, 16, 12, 100))
        cuts = sorted({self.between(1, whole - 1) for _ in range(n - 1)})
        return [Fraction(high - low, whole) for low, high in pairwise([0, *cuts, whole])]

    def outcomes(self, anywhere: Sequence[Name], onward: Sequence[Name]) -> list[Outcome]:
        """If `onward` has states, one outcome leads there."""
        shares = self.probabilities(self.count((1, 2), (1, 3), (2, 4)))
        successors = [self.pick(anywhere) for _ in shares]
        if onward:
            successors[shares.index(max(shares))] = self.pick(onward)
        chances = list(zip(shares, successors))
        if self.theme.distinct:
            chances = [
                (sum((p for p, t in chances if t == s2), Fraction(0)), s2) for s2 in dict.fromkeys(successors)
            ]
        return [(p, s2, self.reward(), s2.kind == "terminal") for p, s2 in chances]

    def table(self, gamma: Fraction, ties: bool = True) -> Table:
        """An MDP. At gamma 1, and by hand, every action can lead onward, so every policy ends."""
        return with_rewards_by(self.theme.rewards, self._table(gamma, ties))

    def _table(self, gamma: Fraction, ties: bool) -> Table:
        if self.theme.table is not None:
            return self.theme.table
        special = {"chain": self.chain, "loop": self.loop, "long": self.ladder, "lottery": self.lottery}
        if self.theme.size in special:
            return special[self.theme.size]()
        ends = gamma == 1 or self.theme.by_hand or self.theme.close
        terminals = 1 if self.theme.distinct else self.count((1, 1), (int(ends), 2), (1, 2))
        keys, ranked = self.states(self.count((1, 3), (3 if self.theme.close else 1, 4), (5, 6)), terminals)
        acyclic = self.theme.close or (self.theme.by_hand and not self.one_in(3))
        if self.theme.by_hand and gamma < 1 and self.one_in(8) and len(keys) == 2:
            return self.loop()
        P: dict[Name, dict[Name, list[Outcome]]] = {s: {} for s in keys}
        everywhere = (
            [Name("action", i) for i in range(self.pick((2, 2, 3, 4, 5)))] if self.theme.numbered else []
        )
        for rank, s in enumerate(ranked[: len(ranked) - terminals]):
            onward = ranked[rank + 1 :] if ends else []
            actions = (everywhere or self.actions(2))[: None if ties or self.theme.numbers != "zero" else 1]
            P[s] = {a: self.outcomes(onward if acyclic else ranked, onward) for a in actions}
            if ties and self.theme.numbers == "tied" and len(actions) > 1 and self.one_in(2):
                P[s][actions[-1]] = P[s][actions[0]][::-1]
        return P

    def chain(self) -> Table:
        """Quit now, or walk on towards a prize.

        Policy iteration finds a large prize one state a round. A small one is worth it only at some gammas.
        """
        keys, ranked = self.states(self.count((2, 3), (3, 6), (3, 6)), 1)
        leave, walk = self.shuffled([Name("action", 0), Name("action", 1)])
        end, one, prize = ranked[-1], Fraction(1), self.pick((20, 100 * self.between(1, 9)))
        P: dict[Name, dict[Name, list[Outcome]]] = {s: {} for s in keys}
        for s, s2 in pairwise(ranked):
            now = Fraction(self.between(1, 19 if prize == 20 else 3))
            later = Fraction(prize if s2 == end else 0)
            P[s] = dict(sorted({leave: [(one, end, now, True)], walk: [(one, s2, later, s2 == end)]}.items()))
        return P

    def ladder(self) -> Table:
        """A long chain with the way on between two ways out, so that any start needs many rounds."""
        *rungs, end = states = [*(Name("state", i) for i in range(RUNGS)), Name("terminal", RUNGS)]
        one, prize = Fraction(1), Fraction(100 * self.between(1, 9))
        P: dict[Name, dict[Name, list[Outcome]]] = {s: {} for s in states}
        for s, s2 in zip(rungs, states[1:]):
            ways = (end, one), (s2, prize if s2 == end else Fraction(0)), (end, 2 * one)
            P[s] = {Name("action", i): [(one, to, r, to == end)] for i, (to, r) in enumerate(ways)}
        return P

    def lottery(self) -> Table:
        """A ticket that very seldom wins, and is still worth twice the sure thing."""
        s, won, end = Name("state", 0), Name("state", 1), Name("terminal", 2)
        sure, ticket = self.shuffled([Name("action", 0), Name("action", 1)])
        p, prize = Fraction(1, 2 ** self.pick((8, 11, 14, 14))), Fraction(64 * self.between(10, 15))
        one, nothing = Fraction(1), Fraction(0)
        choices = {
            sure: [(one, end, p * prize / 2, True)],
            ticket: self.shuffled([(1 - p, end, nothing, True), (p, won, prize, False)]),
        }
        after = {a: [(one, end, Fraction(a.number), True)] for a in sorted(choices)}
        return {s: dict(sorted(choices.items())), won: after, end: {}}

    def loop(self) -> Table:
        """One state that returns to itself: the cheapest way to need many sweeps."""
        s, end, a, leak = Name("state", 0), Name("terminal", 1), Name("action", 0), self.theme.leak
        r = self.reward() or Fraction(1)
        if self.theme.tol == Fraction(1, 10**9):  # Small values leave only tol to allow for.
            r /= 100
        if not leak:
            rewards = [r]
            if self.theme.by_hand and r < 0:  # A choice among values far below 0, with the best one last.
                rewards = [r - 100, r] if r < -100 else [Fraction(x) for x in (-6, -5, -3)]
            actions = {Name("action", i): [(Fraction(1), s, x, False)] for i, x in enumerate(rewards)}
            # Where tol is loose, a state that never changes shows whether the changes are averaged.
            idle = self.theme.numbered or (self.theme.tol or 0) >= Fraction(1, 100)
            return {s: actions} | ({end: {}} if idle else {})
        return {s: {a: [(1 - leak, s, r, False), (leak, end, Fraction(0), True)]}, end: {}}

    def values(self, P: Table) -> Values:
        return {
            s: self.value() if P[s] else Fraction(0) for s in (reversed(list(P)) if self.one_in(4) else P)
        }

    def row(self, actions: Sequence[Name]) -> Row:
        return {a: self.value() for a in actions}

    def q_table(self) -> tuple[QValues, Name]:
        """A table of non-terminal states, and a terminal: absent from it, empty, or holding stale values."""
        keys, ranked = self.states(self.count((1, 2), (1, 3), (4, 5)), 1)
        end, kind = ranked[-1], self.pick(("stale", "stale", "absent", "empty"))
        kind = "stale" if self.theme.numbered else kind
        shared = self.actions() if self.theme.numbered or self.one_in(2) else None
        rows = {s: {} if s == end and kind == "empty" else self.row(shared or self.actions()) for s in keys}
        if self.theme.zero_terminals:
            rows[end] = dict.fromkeys(rows[end], Fraction(0))
        return {s: row for s, row in rows.items() if s != end or kind != "absent"}, end

    def episodes(self, must_end: bool) -> list[Episode]:
        if self.theme.episodes is not None:
            return [episode for episode in self.theme.episodes if episode[-1][4] or not must_end]
        terminals = self.count((1, 1), (1, 2), (1, 2))
        _, ranked = self.states(self.count((1, 2), (1, 3), (4, 6)), terminals)
        states, ends = ranked[:-terminals], ranked[-terminals:]
        actions = {s: self.actions(2)[:2] for s in states}
        episodes: list[Any] = []
        for _ in range(self.count((1, 3), (1, 4), (3, 5))):
            path = [self.pick(states) for _ in range(self.count((1, 3), (1, 5), (5, 9)))]
            path.append(self.pick(ends if must_end or not self.one_in(3) else states))
            episodes.append(
                [(s, self.pick(actions[s]), self.reward(), s2, s2 in ends) for s, s2 in pairwise(path)]
            )
        return episodes

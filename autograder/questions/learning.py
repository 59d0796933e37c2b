"""Exercises that update a table, sample by sample."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from autograder.questions.whiteboard import RIGHT_STEPS, Worked, all_actions, discounted, factor, lines, name
from autograder.questions.wrong_answers import with_named
from autograder.written import answers
from autograder.written.answers import Definitions, Own, exact_tex
from reference import learning, targets
from reference.types import Action, Episode, Number, QValues, State, Transition, Values

UPDATE_MISTAKES = (
    "reward-discounted",
    "discount-omitted",
    "old-value-not-decayed",
    "alpha-weights-swapped",
    "gamma-scales-difference",
    "update-sign-flipped",
)
UpdateRule = Callable[
    [Definitions, dict[Any, Number], int], Number
]  # An entry's new value at the i-th sample.


def chain(
    steps: Definitions,
    table: Values,
    places: Sequence[Any],
    update: UpdateRule,
    own: Values,
    kept: Callable[[Number], Number] = lambda x: x,
) -> Iterator[Number]:
    """Each update's result. After an entry's last update, later ones read the student's value for it."""
    table = dict(table)
    for i, place in enumerate(places):
        yield (value := update(steps, table, i))
        table[place] = kept(value if place in places[i + 1 :] else own.get(place, value))


def blend_line(
    symbol: str, old: Number, step: Transition, future: Number, alpha: Number, gamma: Number
) -> str:
    _, _, r, _, done = step
    sample = exact_tex(r) if done else discounted(r, future, gamma)
    new = learning.td_step(old, r, future, done, alpha, gamma)
    mixed = rf"{exact_tex(1 - alpha)} \cdot {factor(old)} + {exact_tex(alpha)}\,[{sample}]"
    return rf"{symbol} \leftarrow {mixed} = {exact_tex(new)}"


def td_updates(V: Values, samples: Episode, alpha: Number, gamma: Number, places: int = 2) -> Worked:
    """All of V after one TD(0) update for each sample, in order."""
    states = [step[0] for step in samples]

    def update(steps: Definitions, V: Values, i: int) -> Number:
        return steps.td0({samples[i][3]: 0} | V, [samples[i : i + 1]], alpha, gamma)[states[i]]

    def after(steps: Definitions, own: Own) -> Values:
        return V | dict(zip(states, chain(steps, V, states, update, own.this, own.kept)))

    working, now = [], dict(V)
    for step, new in zip(samples, chain(RIGHT_STEPS, V, states, update, {})):
        s, s2 = step[0], step[3]
        working.append(blend_line(f"V({name(s)})", now[s], step, now.get(s2, 0), alpha, gamma))
        now[s] = new
    answer = answers.TableAnswer.of(
        now,
        places=places,
        rule=after,
        mistakes=UPDATE_MISTAKES,
        printed=V,
    )
    return Worked(answer, [lines(working), *(["No other value changes."] if V.keys() - states else [])])


class _OneStep:
    """A sample as an episode that is cut off after it, so that mistakes in an episode's loop apply."""

    def __init__(self, sample: Transition, next_action: Action) -> None:
        self.sample, self.actions = sample, iter([sample[1], next_action])

    def reset(self) -> tuple[State, None]:
        return self.sample[0], None

    def step(self, a: Action) -> tuple[State, Number, bool, bool, None]:
        _, _, r, s2, done = self.sample
        return s2, r, done, not done, None

    def choose(self, Q: QValues, s: State) -> Action:
        return next(self.actions, None)


def by_state(flat: Values) -> QValues:
    Q: QValues = {}
    for (s, a), value in flat.items():
        Q.setdefault(s, {})[a] = value
    return Q


def by_pair(Q: QValues) -> Values:
    return {(s, a): value for s, row in Q.items() for a, value in row.items()}


class _Method(NamedTuple):
    update: Callable[[Definitions, QValues, int], Number]  # The new value of the i-th sample's entry.
    future: Callable[[QValues, int], Number]  # What the i-th sample bootstraps from.
    mistakes: Sequence[str]


def _by_episode(name: str, samples: Episode, next_actions: Sequence[Action], *rates: Number) -> _Method:
    def update(steps: Definitions, table: QValues, i: int) -> Number:
        s, a, _, s2, _ = samples[i]
        row = table.setdefault(s2, {})
        a2 = next_actions[i] if next_actions[i] in row else max(row, key=row.__getitem__, default=None)
        env = _OneStep(samples[i], a2)
        return getattr(steps, f"{name}_episode")(env, table, env.choose, *rates)[s][a]

    def future(table: QValues, i: int) -> Number:
        row = table.get(samples[i][3], {})
        return row.get(next_actions[i], 0) if name == "sarsa" else learning.best_next(row)

    target = "sarsa-uses-max" if name == "sarsa" else "q-learning-uses-next-action"
    return _Method(
        update, future, (target, *UPDATE_MISTAKES, "max-over-same-action", "next-max-floored-at-zero")
    )


def _q_updates(
    method: _Method, Q: QValues, samples: Episode, rates: tuple[Number, Number], whole: bool, places: int
) -> Worked:
    pairs = [step[:2] for step in samples]
    asked = {pair: value for pair, value in by_pair(Q).items() if whole or pair in pairs}

    def update(steps: Definitions, flat: Values, i: int) -> Number:
        return method.update(steps, by_state(flat), i)

    def after(steps: Definitions, own: Own) -> QValues:
        values = chain(steps, by_pair(Q), pairs, update, by_pair(own.this), own.kept)
        return by_state(asked | dict(zip(pairs, values)))

    working, now = [], by_state(by_pair(Q))
    for i, new in enumerate(chain(RIGHT_STEPS, by_pair(Q), pairs, update, {})):
        s, a = pairs[i]
        working.append(
            blend_line(f"Q({name(s)}, {name(a)})", now[s][a], samples[i], method.future(now, i), *rates)
        )
        now[s][a] = new
    answer = answers.TableAnswer(
        by_state({(s, a): now[s][a] for s, a in asked}),
        places,
        after,
        method.mistakes,
        by_state(asked),
        "$Q(s,a)$",
        whole={} if whole else {s: [a for a in all_actions(Q) if a in Q[s]] for s in Q},
    )
    return Worked(answer, [lines(working), *(["No other entry changes."] if asked.keys() - pairs else [])])


def _next_actions(samples: Episode, last: Action) -> list[Action]:
    following = [after[1] if after[0] == step[3] else None for step, after in pairwise(samples)]
    return [*following, last]


def q_learning_updates(
    Q: QValues, samples: Episode, alpha: Number, gamma: Number, whole: bool = True, places: int = 2
) -> Worked:
    """Q after one update for each sample, in order: the whole table, or only the entries updated."""
    method = _by_episode("q_learning", samples, _next_actions(samples, None), alpha, gamma)
    return _q_updates(method, Q, samples, (alpha, gamma), whole, places)


def sarsa_updates(
    Q: QValues,
    samples: Episode,
    alpha: Number,
    gamma: Number,
    whole: bool = True,
    places: int = 2,
    last_action: Action = None,
) -> Worked:
    """Each sample is `done` or leads into the next; `last_action` follows a last one that is not `done`."""
    method = _by_episode("sarsa", samples, _next_actions(samples, last_action), alpha, gamma)
    return _q_updates(method, Q, samples, (alpha, gamma), whole, places)


def expected_sarsa_updates(
    Q: QValues, samples: Episode, alpha: Number, gamma: Number, epsilon: Number, places: int = 2
) -> Worked:
    """The entries that are updated, expecting over the ε-greedy policy of Q as it then stands."""

    def update(steps: Definitions, table: QValues, i: int) -> Number:
        return steps(targets.expected_sarsa_update)(table, *samples[i], alpha, gamma, epsilon)

    def future(table: QValues, i: int) -> Number:
        row = table.get(samples[i][3])
        return targets.expected_next(row, epsilon) if row else 0

    mistakes = (
        "expectation-is-max", "expectation-is-plain-mean", "exploring-share-wrong", "epsilon-inverted",
        "explore-excludes-greedy", *UPDATE_MISTAKES,
    )  # fmt: skip
    answer, working = _q_updates(_Method(update, future, mistakes), Q, samples, (alpha, gamma), False, places)
    worth = (
        rf"Each next state is worth ${exact_tex(1 - epsilon)}$ times its largest $Q$, "
        rf"plus ${exact_tex(epsilon)}$ times its mean $Q$."
    )
    return Worked(answer, [worth, *working])


def dyna_updates(
    Q: QValues,
    samples: Episode,
    replays: Sequence[tuple[State, Action]],
    alpha: Number,
    gamma: Number,
    places: int = 2,
) -> Worked:
    """Q-learning on the samples, and then on what last followed each pair of `replays`."""
    model = {step[:2]: step for step in samples}
    answer, working = q_learning_updates(
        Q, [*samples, *(model[pair] for pair in replays)], alpha, gamma, False, places
    )
    unplanned = q_learning_updates(Q, samples, alpha, gamma, False, places).answer
    how = f"The first {len(samples)} updates are real. The others replay what the model remembers."
    return Worked(with_named(answer, {"planning-omitted": unplanned.own()}), [how, *working])


def double_q_updates(
    tables: tuple[QValues, QValues],
    samples: Episode,
    learners: Sequence[int],
    alpha: Number,
    gamma: Number,
    places: int = 2,
) -> Worked:
    """Rows Q1 and Q2, by (state, action). `learners` says which table, 1 or 2, each sample updates."""
    start = {(n, pair): value for n, Q in enumerate(tables, 1) for pair, value in by_pair(Q).items()}
    entries = [(n, step[:2]) for n, step in zip(learners, samples)]

    def learner_and_other(flat: Values, i: int) -> list[QValues]:
        order = learners[i], 3 - learners[i]
        return [by_state({pair: x for (m, pair), x in flat.items() if m == n}) for n in order]

    def update(steps: Definitions, flat: Values, i: int) -> Number:
        return steps(targets.double_q_update)(*learner_and_other(flat, i), *samples[i], alpha, gamma)

    def as_rows(flat: Values) -> QValues:
        return by_state({(f"Q{n}", pair): flat[n, pair] for n, pair in sorted(entries, key=lambda e: e[0])})

    def after(steps: Definitions, own: Own) -> QValues:
        theirs = {(n, pair): own.this[f"Q{n}"][pair] for n, pair in entries}
        return as_rows(dict(zip(entries, chain(steps, start, entries, update, theirs, own.kept))))

    working, now = [], dict(start)
    for i, new in enumerate(chain(RIGHT_STEPS, start, entries, update, {})):
        (s, a, _, s2, done), (learner, other) = samples[i], learner_and_other(now, i)
        future = 0 if done else targets.double_next(learner[s2], other[s2])
        symbol = f"Q_{learners[i]}({name(s)}, {name(a)})"
        working.append(blend_line(symbol, learner[s][a], samples[i], future, alpha, gamma))
        now[entries[i]] = new
    mistakes = (
        "one-table-picks-and-values",
        "wrong-table-picks",
        "old-value-from-other-table",
        *UPDATE_MISTAKES,
    )
    headings = {"Q1": "$Q_1$", "Q2": "$Q_2$"}
    answer = answers.TableAnswer(as_rows(now), places, after, mistakes, as_rows(start), "$(s,a)$", headings)
    return Worked(
        answer, ["The table that learns picks the next action, and the other values it.", lines(working)]
    )

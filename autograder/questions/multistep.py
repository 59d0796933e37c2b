"""Exercises that look more than one step ahead: n-step TD and eligibility traces."""

from collections.abc import Sequence
from typing import Any

from autograder.documents.content import Block, Text
from autograder.questions.learning import by_pair, chain
from autograder.questions.whiteboard import (
    RIGHT_STEPS,
    Worked,
    discounted,
    equals,
    factor,
    lines,
    name,
    require_free,
)
from autograder.written import answers
from autograder.written.answers import Definitions, Own, exact_tex
from reference import multistep
from reference.types import Action, Episode, Number, QValues, Values


def n_step_updates(
    V: Values, episodes: Sequence[Episode], n: int, alpha: Number, gamma: Number, places: int = 2
) -> Worked:
    """All of V after one update for each step, in order."""
    times = [(episode, t) for episode in episodes for t in range(len(episode))]
    states = [episode[t][0] for episode, t in times]

    def update(steps: Definitions, V: Values, i: int) -> Number:
        return steps.blend(V[states[i]], steps(multistep.n_step_return)(V, *times[i], n, gamma), alpha)

    def after(steps: Definitions, own: Own) -> Values:
        return V | dict(zip(states, chain(steps, V, states, update, own.this, own.kept)))

    working, now = [], dict(V)
    for (episode, t), s, new in zip(times, states, chain(RIGHT_STEPS, V, states, update, {})):
        window = episode[t : t + n]
        terms = [step[2] for step in window] + ([] if window[-1][4] else [now[window[-1][3]]])
        mixed = (
            rf"{exact_tex(1 - alpha)} \cdot {factor(now[s])} + "
            rf"{exact_tex(alpha)}\,[{discounted_sum(terms, gamma)}]"
        )
        working.append(rf"V({name(s)}) \leftarrow {mixed} = {exact_tex(new)}")
        now[s] = new
    mistakes = (
        "n-off-by-one", "bootstrap-discount-wrong", "bootstrap-state-wrong", "bootstrap-omitted",
        "discount-omitted", "reward-discounted", "old-value-not-decayed", "alpha-weights-swapped",
    )  # fmt: skip
    return Worked(
        answers.TableAnswer.of(now, places=places, rule=after, mistakes=mistakes, printed=V), [lines(working)]
    )


def discounted_sum(terms: Sequence[Number], gamma: Number) -> str:
    """x_0 + γ x_1 + γ² x_2 + ..."""
    later = (
        factor(x) if gamma == 1 else rf"{factor(gamma**i)} \cdot {factor(x)}"
        for i, x in enumerate(terms[1:], 1)
    )
    return " + ".join([exact_tex(terms[0]), *later])


def td_lambda_updates(
    V: Values, episodes: Sequence[Episode], lam: Number, alpha: Number, gamma: Number, places: int = 2
) -> Worked:
    """Each step's error, as delta1, delta2, ..., and the last value of each state that a step starts from."""
    return _with_traces(V, episodes, (lam, alpha, gamma), places, {s: f"V({name(s)})" for s in V})


def sarsa_lambda_updates(
    Q: QValues,
    episodes: Sequence[Episode],
    lam: Number,
    alpha: Number,
    gamma: Number,
    places: int = 2,
    last_action: Action = None,
) -> Worked:
    """The same for pairs of a state and an action. `last_action` follows an episode that is cut off."""
    over_pairs = []
    for episode in episodes:
        following = [*(step[1] for step in episode[1:]), last_action]
        over_pairs.append(
            [((s, a), a, r, (s2, a2), done) for (s, a, r, s2, done), a2 in zip(episode, following)]
        )
    symbols = {(s, a): f"Q({name(s)}, {name(a)})" for s, a in by_pair(Q)}
    return _with_traces(by_pair(Q), over_pairs, (lam, alpha, gamma), places, symbols)


def _with_traces(
    start: Values, episodes: Sequence[Episode], rates: Sequence[Number], places: int, symbols: dict[Any, str]
) -> Worked:
    lam, alpha, gamma = rates
    samples = [step for episode in episodes for step in episode]
    errors = {f"delta{t}": rf"\delta_{{{t}}}" for t in range(1, len(samples) + 1)}
    visited = [key for key in start if any(step[0] == key for step in samples)]
    require_free(errors, visited, "state")

    def run(steps: Definitions, own: Values, working: list[str]) -> Values:
        V, names = dict(start), iter(errors)
        z: multistep.Traces = {}
        found = {}
        for episode in episodes:
            z = steps(multistep.fresh_traces)(z)
            for (s, _, r, s2, done), error in zip(episode, names):
                found[error] = steps(multistep.td_delta)(V[s], r, V.get(s2, 0), done, gamma)
                target = exact_tex(r) if done else discounted(r, V.get(s2, 0), gamma)
                working.append(f"{errors[error]} = " + equals(f"[{target}] - {factor(V[s])}", found[error]))
                delta, z = own.get(error, found[error]), steps(multistep.traces_after)(z, s, lam, gamma)
                for key, trace in z.items():
                    old, V[key] = V[key], steps(multistep.credited)(V[key], trace, delta, alpha)
                    if trace and delta:
                        change = r" \cdot ".join(map(factor, (alpha, delta, trace)))
                        working.append(
                            rf"{symbols[key]} \leftarrow {exact_tex(old)} + {change} = {exact_tex(V[key])}"
                        )
        return found | {key: V[key] for key in visited}

    steps_taken: list[str] = []
    mistakes = (
        "traces-not-reset", "trace-decay-without-gamma", "trace-decay-without-lambda", "traces-never-decay",
        "replacing-traces", "trace-decayed-before-use", "only-current-entry-updated",
        "discount-omitted", "reward-discounted",
    )  # fmt: skip
    headings: dict[Any, Text] = {key: f"${symbol}$" for key, symbol in (symbols | errors).items()}
    answer = answers.TableAnswer.of(
        run(RIGHT_STEPS, {}, steps_taken),
        places=places,
        rule=lambda steps, own: run(steps, own.this, []),
        mistakes=mistakes,
        printed={key: start[key] for key in visited},
        headings=headings,
    )
    how: Block = (
        rf"At each step the traces $z$ shrink by $\gamma\lambda = {exact_tex(gamma * lam)}$, "
        "and the current one "
        r"gains 1. Then each value moves by $\alpha \delta z$."
    )
    return Worked(answer, [how, lines(steps_taken)])

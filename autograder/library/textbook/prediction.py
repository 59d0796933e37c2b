"""Predicting from given episodes: n-step TD, TD(λ) and importance sampling."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any

from autograder.authoring.code import (
    Algorithm,
    Answer,
    Arguments,
    Draw,
    EntryPath,
    Property,
    Relation,
    Working,
    entries_of,
    properties,
    roles,
    working,
)
from autograder.library.coding.learning import TRIP_V
from autograder.library.coding.models import DETOUR, TRIP
from autograder.library.textbook.roles import (
    BEHAVIOUR,
    STEP_SIZE,
    TARGET,
    TRACE_DECAY,
    WEIGHTED,
    WINDOW,
    trace_themes,
)
from reference import estimation, importance, multistep
from reference.learning import blend
from reference.stochastic_policies import StochasticPolicy
from reference.types import Episode, Values

num, term = working.num, working.term
Updates = Iterator[tuple[EntryPath, str]]
MOST_LINES = 20
ROUNDING = 16  # Traces and ratios make the numbers along the way larger than any argument.
TAKES = {"home": {"walk": 0.8, "wait": 0.2}, "park": {"rest": 0.25, "play": 0.75}}
TOOK = {"home": {"walk": 0.4, "wait": 0.6}, "park": {"rest": 0.5, "play": 0.5}}


def in_order(updates: Callable[..., Updates]) -> Callable[..., Working]:
    """An entry's working is every line up to its own last, since it may rest on the others."""

    def worked(*arguments: Any) -> Working:
        listed = list(updates(*arguments))
        lines = [line for _, line in listed]
        return {
            path: lines[:n] if n <= MOST_LINES else [*lines[:2], f"... {n - 5} more ...", *lines[n - 3 : n]]
            for n, (path, _) in enumerate(listed, 1)
        }

    return worked


def _learned(learn: Callable[..., Values], V: Values, episodes: list[Episode], *rest: Any) -> Answer:
    terminals = {s2 for *_, s2, done in estimation.observed_steps(episodes) if done}
    entries = entries_of("V", learn(V, episodes, *rest))
    ended = {path: x for path, x in entries.items() if path[1] in terminals}
    return Answer({path: x for path, x in entries.items() if path not in ended}, ended, rounding=ROUNDING)


def discounted_sum(rewards: list[Fraction], gamma: Fraction) -> str:
    return " + ".join(f"{num(gamma**i)} * {term(r)}" if i else num(r) for i, r in enumerate(rewards))


def _n_step_updates(V: Values, episodes: list[Episode], n: int, alpha: Fraction, gamma: Fraction) -> Updates:
    V = dict(V)
    for episode in episodes:
        for t, (s, *_) in enumerate(episode):
            window = episode[t : t + n]
            *_, end, done = window[-1]
            terms = discounted_sum([step[2] for step in window] + ([] if done else [V[end]]), gamma)
            G, old = multistep.n_step_return(V, episode, t, n, gamma), V[s]
            V[s] = blend(old, G, alpha)
            step = f"{num(old)} + {num(alpha)} * ({num(G)} - {term(old)}) = {num(V[s])}"
            yield ("V", s), f"V[{s!r}]: G = {terms}{' (done)' if done else ''}, so {step}"


def _trace_updates(
    V: Values, episodes: list[Episode], lam: Fraction, alpha: Fraction, gamma: Fraction
) -> Updates:
    V = dict(V)
    for episode in episodes:
        z: multistep.Traces = {}
        for s, _, r, s2, done in episode:
            target, sample = working.target(r, [V[s2]], done, gamma)
            delta, z = sample - V[s], multistep.traces_after(z, s, lam, gamma)
            yield ("V", s), f"From {s!r}: {target}, so the error is {num(delta)}. Traces: {working.table(z)}"
            for x, trace in z.items():
                old, V[x] = V[x], multistep.credited(V[x], trace, delta, alpha)
                yield (
                    ("V", x),
                    f"  V[{x!r}] = {num(old)} + {num(alpha)} * {term(delta)} * {num(trace)} = {num(V[x])}",
                )


def _reweighted(
    episodes: list[Episode],
    target: StochasticPolicy,
    behaviour: StochasticPolicy,
    gamma: Fraction,
    weighted: bool,
) -> Working:
    V = importance.off_policy_evaluation(episodes, target, behaviour, gamma, weighted)
    visits: dict[Any, list[tuple[str, Fraction, Fraction]]] = {s: [] for s in V}
    for n, episode in enumerate(episodes, 1):
        for t, (s, *_) in enumerate(episode):
            if estimation.counts_as_visit(episode, t, True):
                rho = importance.importance_ratio(episode, t, target, behaviour)
                G = estimation.discounted_return(episode, t, gamma)
                ratios = " * ".join(f"{num(target[x][a])}/{num(behaviour[x][a])}" for x, a, *_ in episode[t:])
                line = f"{s!r}, episode {n}: return {num(G)}, ratio {ratios} = {num(rho)}"
                visits[s].append((line, rho, G))

    def average(s: Any) -> str:
        top = " + ".join(f"{num(rho)} * {term(G)}" for _, rho, G in visits[s])
        bottom = sum(rho for _, rho, _ in visits[s]) if weighted else len(visits[s])
        return f"V[{s!r}] = ({top}) / {num(bottom)} = {num(V[s])}" if bottom else "No visit has any weight."

    return {("V", s): [*(line for line, _, _ in visits[s]), average(s)] for s in V}


def _doubled(draw: Draw, arguments: Arguments, answer: Answer) -> tuple[Arguments, list[Relation]]:
    V, episodes, *rest = arguments
    twice = [[(s, a, 2 * r, s2, done) for s, a, r, s2, done in episode] for episode in episodes]
    relations = [Relation(path, [(0.0, [(2.0, path)])]) for path in answer.entries]
    return ({s: 2 * x for s, x in V.items()}, twice, *rest), relations


def _reversed(draw: Draw, arguments: Arguments, answer: Answer) -> tuple[Arguments, list[Relation]]:
    return (arguments[0][::-1], *arguments[1:]), properties.kept(answer, {})


DOUBLING = Property("doubling every value and reward doubles the result", _doubled)
RATES = {"alpha": STEP_SIZE, "gamma": roles.DISCOUNT}
ALGORITHMS = (
    Algorithm(
        multistep.n_step_td,
        {"V": roles.VALUES, "episodes": roles.ENDED_EPISODES, "n": WINDOW, **RATES},
        "values",
        "V after one n-step TD update for each step, in order, each reading V as it then stands (section "
        "7.1). Every episode ends in done.",
        [(TRIP_V, [DETOUR], 2, 0.25, 0.5), (TRIP_V, [TRIP], 3, 0.25, 0.5)],
        partial(_learned, multistep.n_step_td),
        in_order(_n_step_updates),
        [DOUBLING],
    ),
    Algorithm(
        multistep.td_lambda,
        {"V": roles.VALUES, "episodes": roles.EPISODES, "lam": TRACE_DECAY, **RATES},
        "values",
        "V after backward-view TD(lambda), updating at every step, with accumulating traces that restart "
        "with each episode (section 12.2).",
        [(TRIP_V, [TRIP], 0.8, 0.25, 0.5), (TRIP_V, [DETOUR], 0.8, 0.25, 0.5)],
        partial(_learned, multistep.td_lambda),
        in_order(_trace_updates),
        [DOUBLING],
        themes=trace_themes,
    ),
    Algorithm(
        importance.off_policy_evaluation,
        {
            "episodes": roles.ENDED_EPISODES,
            "target": TARGET,
            "behaviour": BEHAVIOUR,
            "gamma": roles.DISCOUNT,
            "weighted": WEIGHTED,
        },
        "values",
        "The first-visit V of target for each state that a step starts from, by weighted importance "
        "sampling if weighted, and else by ordinary (section 5.5). The ratio includes the visit's own "
        "action. Ordinary sampling counts visits of weight 0, and weighted sampling gives 0 where the "
        "weights sum to 0. Every episode ends in done.",
        [([TRIP, DETOUR], TAKES, TOOK, 0.5, False), ([TRIP, DETOUR], TAKES, TOOK, 0.5, True)],
        lambda *given: Answer(entries_of("V", importance.off_policy_evaluation(*given)), rounding=ROUNDING),
        _reweighted,
        [Property("the order of the episodes does not matter", _reversed)],
    ),
)

"""Exercises on returns: of one sequence of rewards, and averaged over episodes."""

from collections.abc import Sequence
from typing import Any

from autograder.documents.content import Block
from autograder.questions.estimation import mean_line
from autograder.questions.multistep import discounted_sum
from autograder.questions.planning import decided
from autograder.questions.policies import policy_backups
from autograder.questions.whiteboard import (
    RIGHT_STEPS,
    Worked,
    all_actions,
    discounted,
    equals,
    factor,
    lines,
    name,
    require_free,
)
from autograder.questions.wrong_answers import with_named
from autograder.written import answers
from autograder.written.answers import Definitions, Own, exact_tex
from autograder.written.sheets.model import require
from reference import control, estimation, importance, planning
from reference.mdp import MDP, evaluate
from reference.stochastic_policies import StochasticPolicy
from reference.types import Episode, Number, QValues, State, Table, Values

RETURN_MISTAKES = (
    "reward-discounted",
    "discount-omitted",
    "discount-exponent-wrong",
    "immediate-reward-as-return",
)


def sequence_returns(
    rewards: Sequence[Number],
    gamma: Number,
    repeating: Sequence[Number] = (),
    every: bool = False,
    places: int = 2,
) -> Worked:
    """G_0 of the rewards, after which those in `repeating` come round for ever. With `every`, each G_t."""
    require(gamma < 1 or not repeating, "rewards that repeat for ever need a gamma below 1.")
    episode = [(t, None, r, t + 1, False) for t, r in enumerate([*rewards, *repeating])]
    end = len(rewards)

    def tail(steps: Definitions) -> Number:
        return (
            steps.discounted_return(episode[end:], 0, gamma) / (1 - gamma ** len(repeating))
            if repeating
            else 0
        )

    def whole(steps: Definitions, t: int) -> Number:
        return steps.discounted_return(episode[:end], t, gamma) + gamma ** (end - t) * tail(steps)

    G = [whole(RIGHT_STEPS, t) for t in range(end + 1)]
    working = [
        f"G_{{{t}}} = " + equals(discounted(rewards[t], G[t + 1], gamma), G[t]) for t in reversed(range(end))
    ]
    if repeating:
        series = rf"\frac{{{discounted_sum(repeating, gamma)}}}{{1 - {exact_tex(gamma ** len(repeating))}}}"
        working.insert(0, f"G_{{{end}}} = {equals(series, G[end])}")
    shown: list[Block] = [r"Work back from the end, with $G_t = R_{t+1} + \gamma G_{t+1}$.", lines(working)]
    if not every:
        return Worked(
            answers.NumberAnswer(G[0], places, lambda steps, _: whole(steps, 0), RETURN_MISTAKES), shown
        )
    times = range(end + 1 if repeating else end)

    def rule(steps: Definitions, own: Own) -> Values:
        if steps(estimation.discounted_return) is not estimation.discounted_return:
            return {f"G{t}": whole(steps, t) for t in times}
        later = [own.this.get(f"G{t + 1}", 0) for t in range(end)]
        return {f"G{t}": rewards[t] + gamma * later[t] if t < end else G[end] for t in times}

    headings = {f"G{t}": f"$G_{{{t}}}$" for t in times}
    cells = {f"G{t}": G[t] for t in times}
    return Worked(
        answers.TableAnswer.of(cells, places=places, rule=rule, mistakes=RETURN_MISTAKES, headings=headings),
        shown,
    )


def importance_estimates(
    episodes: Sequence[Episode],
    target: StochasticPolicy,
    behaviour: StochasticPolicy,
    gamma: Number,
    weighted: bool,
    places: int = 2,
    states: Sequence[State] = (),
    symbol: str = "V",
) -> Worked:
    """A row for each state: the ratio of its first visit in each episode (rho1, rho2, ...), and its value."""
    first: dict[State, dict[int, int]] = {}
    for i, episode in enumerate(episodes):
        for t, step in enumerate(episode):
            first.setdefault(step[0], {}).setdefault(i, t)
    first = {s: first[s] for s in states or first}
    average = importance.weighted_average if weighted else importance.ordinary_average

    def rows(steps: Definitions, own: QValues) -> QValues:
        found: QValues = {}
        for s, visits in first.items():
            ratios = {
                f"rho{i + 1}": steps(importance.importance_ratio)(episodes[i], t, target, behaviour)
                for i, t in visits.items()
            }
            weights = [own.get(s, ratios)[column] for column in ratios]
            returns = [steps.discounted_return(episodes[i], t, gamma) for i, t in visits.items()]
            found[s] = ratios | {symbol: steps(average)(list(zip(weights, returns)))}
        return found

    key, working = rows(RIGHT_STEPS, {}), []
    for s, visits in first.items():
        terms, weights = [], []
        for i, t in visits.items():
            rho, taken = key[s][f"rho{i + 1}"], [step[:2] for step in episodes[i][t:]]
            ratios = (
                rf"\frac{{{exact_tex(target[x][a])}}}{{{exact_tex(behaviour[x][a])}}}" for x, a in taken
            )
            working.append(rf"\rho_{{{i + 1}}}({name(s)}) = " + equals(r" \cdot ".join(ratios), rho))
            terms.append(
                rf"{exact_tex(rho)} \cdot {factor(estimation.discounted_return(episodes[i], t, gamma))}"
            )
            weights.append(exact_tex(rho))
        below = " + ".join(weights) if weighted else len(terms)
        mean = rf"\frac{{{' + '.join(terms)}}}{{{below}}}" if key[s][symbol] or not weighted else "0"
        working.append(f"V({name(s)}) = {equals(mean, key[s][symbol])}")
    headings = {f"rho{i}": rf"$\rho_{{{i}}}$" for i in range(1, len(episodes) + 1)} | {symbol: "$V$"}
    mistakes = (
        "ratio-upside-down",
        "ratio-omits-own-action",
        "ratio-includes-earlier-steps",
        "ratio-of-one-step",
        "ratio-omitted",
        "ratios-added",
        "weightless-visits-dropped",
        "weighted-flag-ignored",
        *RETURN_MISTAKES,
    )
    answer = answers.TableAnswer(
        key,
        places,
        lambda steps, own: rows(steps, own.this),
        mistakes,
        corner="$s$",
        headings=headings,
    )
    return Worked(answer, [lines(working)])


def monte_carlo_q(Q: QValues, episodes: Sequence[Episode], gamma: Number, places: int = 2) -> Worked:
    """The mean first-visit return of each pair that was tried, and each state's `greedy` action on Q."""
    require_free(["greedy"], all_actions(Q), "action")

    def returns(steps: Definitions) -> dict[Any, list[Number]]:
        found: dict[Any, list[Number]] = {}
        for episode in episodes:
            for pair, G in steps(control.pair_returns)(episode, gamma):
                found.setdefault(pair, []).append(G)
        return found

    def rows(steps: Definitions, own: QValues) -> QValues:
        seen = returns(steps)
        means = {s: {a: estimation.mean(seen[s, a]) for a in Q[s] if (s, a) in seen} for s in Q}
        theirs = {s: {a: own.get(s, means[s]).get(a, Q[s][a]) for a in Q[s]} for s in Q}
        return {s: row | {"greedy": planning.best_actions(theirs[s])} for s, row in means.items() if row}

    def rule(steps: Definitions, own: Own) -> QValues:
        found = rows(steps, own.this)
        grounded = decided(Q, {s: row["greedy"] for s, row in found.items()})
        return {
            s: {c: x for c, x in row.items() if c != "greedy" or s in grounded} for s, row in found.items()
        }

    key = {
        s: row | {"greedy": answers.Choice(list(Q[s]), row["greedy"])}
        for s, row in rows(RIGHT_STEPS, {}).items()
    }
    mistakes = ("visit-rule-swapped", "whole-episode-return", *RETURN_MISTAKES)
    whole = {s: [*all_actions(Q), "greedy"] for s in key}
    means = (mean_line(f"Q({name(s)}, {name(a)})", seen) for (s, a), seen in returns(RIGHT_STEPS).items())
    return Worked(
        answers.TableAnswer(key, places, rule, mistakes, corner="$Q(s,a)$", whole=whole),
        ["Average the returns that follow the first visit to the pair in each episode.", lines(means)],
    )


def batch_td_values(episodes: Sequence[Episode], gamma: Number, places: int = 2) -> Worked:
    """What TD(0) settles on when it is shown whole episodes again and again: the learned model's values."""
    unlabelled = [[(s, "step", r, s2, done) for s, _, r, s2, done in episode] for episode in episodes]
    ends: Table = {step[3]: {} for episode in episodes for step in episode}
    P = {**ends, **estimation.estimate_model(unlabelled)}
    policy = planning.first_policy(P)
    V = evaluate(MDP.from_table(P, gamma), policy)
    states = list(dict.fromkeys(step[0] for episode in episodes for step in episode))
    answer = answers.TableAnswer.of({s: V[s] for s in states}, places=places)
    mistaken = {"batch-td-as-monte-carlo": estimation.direct_evaluation(episodes, gamma, False)}
    working = [
        "Batch TD(0) converges to the values of the process whose probabilities are the observed shares:",
        policy_backups(P, policy, V, gamma, "V", states),
    ]
    return Worked(with_named(answer, mistaken), working)

"""Averages over episodes: a model, and Monte Carlo values (Sutton and Barto, section 5.1)."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from reference.types import Action, Episode, Number, Outcome, State, Table, Transition, Values


def mean(samples: Sequence[Number]) -> Number:
    return sum(samples) / Fraction(len(samples))


def observed_steps(episodes: Sequence[Episode]) -> list[Transition]:
    return [step for episode in episodes for step in episode]


def estimate_outcomes(steps: Sequence[Transition], s: State, a: Action) -> list[Outcome]:
    """p = N(s,a,s') / N(s,a), with the mean reward seen on that transition."""
    rewards: dict[tuple[State, bool], list[Number]] = {}
    for start, action, r, s2, done in steps:
        if (start, action) == (s, a):
            rewards.setdefault((s2, done), []).append(r)
    tries = sum(map(len, rewards.values()))
    return [(Fraction(len(seen), tries), s2, mean(seen), done) for (s2, done), seen in rewards.items()]


def estimate_model(episodes: Sequence[Episode]) -> Table:
    steps = observed_steps(episodes)
    P: dict[State, dict[Action, list[Outcome]]] = {}
    for s, a in dict.fromkeys(step[:2] for step in steps):
        P.setdefault(s, {})[a] = estimate_outcomes(steps, s, a)
    return P


def discounted_return(episode: Episode, t: int, gamma: Number) -> Number:
    """G_t = r_t + γ r_{t+1} + γ² r_{t+2} + ..."""
    return sum(gamma**i * r for i, (_, _, r, _, _) in enumerate(episode[t:]))


def counts_as_visit(episode: Episode, t: int, first_visit: bool) -> bool:
    return not first_visit or all(step[0] != episode[t][0] for step in episode[:t])


def visit_returns(episode: Episode, gamma: Number, first_visit: bool) -> Iterator[tuple[State, Number]]:
    for t, step in enumerate(episode):
        if counts_as_visit(episode, t, first_visit):
            yield step[0], discounted_return(episode, t, gamma)


def direct_evaluation(episodes: Sequence[Episode], gamma: Number, first_visit: bool) -> Values:
    """V(s) is the mean of the returns that followed visits to s."""
    returns: dict[State, list[Number]] = {}
    for episode in episodes:
        for s, G in visit_returns(episode, gamma, first_visit):
            returns.setdefault(s, []).append(G)
    return {s: mean(samples) for s, samples in returns.items()}

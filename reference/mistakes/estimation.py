"""Mistakes in learning a model and in averaging returns."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import reduce

from reference import estimation, shaping
from reference.estimation import counts_as_visit, discounted_return, mean, observed_steps, visit_returns
from reference.mistakes.model import Form, Mistake
from reference.types import Action, Episode, Number, Outcome, State, Table, Transition, Values


def dividing_by(total: Callable[[Sequence[Transition], State], int]) -> Form:
    def outcomes(steps: Sequence[Transition], s: State, a: Action) -> list[Outcome]:
        scale = Fraction(sum(step[:2] == (s, a) for step in steps), total(steps, s))
        return [(p * scale, s2, r, done) for p, s2, r, done in estimation.estimate_outcomes(steps, s, a)]

    return Form(estimate_outcomes=outcomes)


def pair_counts(steps: Sequence[Transition]) -> Counter[tuple[State, Action]]:
    return Counter(step[:2] for step in steps)


def pooled_reward(steps: Sequence[Transition], s: State, a: Action) -> list[Outcome]:
    r = mean([step[2] for step in steps if step[:2] == (s, a)])
    return [(p, s2, r, done) for p, s2, _, done in estimation.estimate_outcomes(steps, s, a)]


def with_phantoms(episodes: Sequence[Episode], every_action: bool) -> Table:
    steps = observed_steps(episodes)
    P = {s: dict(actions) for s, actions in estimation.estimate_model(episodes).items()}
    for _, last, _, end, done in steps:
        if done:
            actions = [step[1] for step in steps] if every_action else [last]
            P.setdefault(end, {}).update({a: [(1, end, 0, True)] for a in actions})
    return P


def without_flags(P: Table) -> Table:
    return {s: {a: [(p, s2, r, False) for p, s2, r, _ in P[s][a]] for a in P[s]} for s in P}


def over_all_pairs(episodes: Sequence[Episode]) -> Table:
    tries = pair_counts(observed_steps(episodes))
    if any((s, a) not in tries for s, _ in tries for _, a in tries):
        raise ZeroDivisionError
    return estimation.estimate_model(episodes)


def visiting(rule: Callable[[list[State], int], bool]) -> Form:
    return Form(counts_as_visit=lambda episode, t, first: not first or rule([step[0] for step in episode], t))


def with_power(power: Callable[[int, int, int], int]) -> Form:
    """Discounts the reward of step i, for a visit at step t of n, by gamma to this power."""
    return Form(
        discounted_return=lambda episode, t, gamma: sum(
            gamma ** power(i, t, len(episode)) * episode[i][2] for i in range(t, len(episode))
        )
    )


def skipping_repeats(episode: Episode, gamma: Number, first_visit: bool) -> Iterator[tuple[State, Number]]:
    kept = [step for t, step in enumerate(episode) if counts_as_visit(episode, t, first_visit)]
    return estimation.visit_returns(kept, gamma, first_visit)


def over_all_visits(episodes: Sequence[Episode], gamma: Number, first_visit: bool, running: bool) -> Values:
    V: Values = {}
    visits: Counter[State] = Counter()
    for episode in episodes:
        visits.update(step[0] for step in episode)
        for s, G in visit_returns(episode, gamma, first_visit):
            V[s] = V.get(s, 0) + ((G - V.get(s, 0)) / visits[s] if running else G)
    return V if running else {s: V[s] / visits[s] for s in V}


def start_states_only(episodes: Sequence[Episode], gamma: Number, first_visit: bool) -> Values:
    whole = [[(e[0][0], None, discounted_return(e, 0, gamma), None, True)] for e in episodes]
    return estimation.direct_evaluation(whole, gamma, first_visit)


MISTAKES = (
    Mistake(
        "running-mean-wrong",
        "What should be the mean of the samples does not weight them equally.",
        "After three samples, how much does each one count in your result?",
        Form(mean=lambda samples: reduce(lambda old, new: (old + new) / 2, samples)),
        Form(mean=lambda samples: reduce(lambda old, new: (old + new) / 2, samples, 0)),
        Form(mean=lambda samples: reduce(lambda old, new: (old + new[1]) / new[0], enumerate(samples, 1), 0)),
        Form(mean=lambda samples: sum(samples)),
    ),
    Mistake(
        "last-reward-wins",
        "Each new sample replaces the earlier ones.",
        "When the same thing is seen twice with different results, what is the best estimate?",
        Form(mean=lambda samples: samples[-1]),
    ),
    Mistake(
        "reward-pooled-over-successors",
        "One mean reward serves all the successors of an action.",
        "Which samples belong to the transition (s, a, s2)?",
        Form(estimate_outcomes=pooled_reward),
    ),
    Mistake(
        "history-recounted",
        "Earlier steps are counted again after each new one.",
        "How many times does the first step of an episode reach your counts?",
        Form(observed_steps=lambda all_: [step for e in all_ for t in range(len(e)) for step in e[: t + 1]]),
    ),
    Mistake(
        "final-transition-dropped",
        "The last step of an episode is not counted.",
        "Does your loop stop before or after it records that step?",
        Form(observed_steps=lambda episodes: [step for e in episodes for step in e[:-1]]),
        Form(observed_steps=lambda episodes: [step for e in episodes for step in e if not step[4]]),
        slip=True,
    ),
    Mistake(
        "phantom-terminal-transitions",
        "A terminal state is given transitions that nobody observed.",
        "Does any step start from that state?",
        Form(estimate_model=lambda episodes: with_phantoms(episodes, every_action=True)),
        Form(estimate_model=lambda episodes: with_phantoms(episodes, every_action=False)),
        slip=True,
    ),
    Mistake(
        "terminal-flag-lost",
        "The outcomes have lost their done flag.",
        "How would a planner know from your table that the episode ends there?",
        Form(estimate_model=lambda episodes: without_flags(estimation.estimate_model(episodes))),
        Form(shape_rewards=lambda *arguments: without_flags(shaping.shape_rewards(*arguments))),
        slip=True,
    ),
    Mistake(
        "wrong-normaliser",
        "Counts are divided by a total that belongs to something else.",
        "Do the probabilities of each (s, a) sum to 1?",
        dividing_by(lambda steps, s: sum(step[0] == s for step in steps)),
        dividing_by(lambda steps, s: len(steps)),
        dividing_by(lambda steps, s: pair_counts(steps)[steps[0][:2]]),
        dividing_by(lambda steps, s: pair_counts(steps)[steps[-1][:2]]),
        dividing_by(lambda steps, s: list(pair_counts(steps).values())[-1]),
    ),
    Mistake(
        "unseen-pair-division",
        "An action that was never tried in some state is divided by its count of 0.",
        "Which (s, a) pairs should the model contain?",
        Form(estimate_model=over_all_pairs),
        slip=True,
    ),
    Mistake(
        "last-visit",
        "The last visit to a state is used where the first was asked for.",
        "Walking backwards through an episode, which visit do you meet first?",
        visiting(lambda states, t: states[t] not in states[t + 1 :]),
    ),
    Mistake(
        "visit-rule-swapped",
        "Returns are counted under the wrong rule for repeated visits.",
        "When a state repeats in an episode, how many returns should it get under each rule?",
        Form(counts_as_visit=lambda episode, t, first: True),
        Form(counts_as_visit=lambda episode, t, first: estimation.counts_as_visit(episode, t, True)),
        Form(counts_as_visit=lambda episode, t, first: estimation.counts_as_visit(episode, t, not first)),
    ),
    Mistake(
        "first-visit-off-by-one",
        "The search for an earlier visit misses the step just before.",
        "Which steps does your slice cover?",
        visiting(lambda states, t: states[t] not in states[: max(t - 1, 0)]),
        visiting(lambda states, t: states[t] not in states[: t - 1]),
        slip=True,
    ),
    Mistake(
        "visit-key-wrong",
        "A visit counts as the first whenever its action is new.",
        "Are you estimating the value of a state, or of a state and an action?",
        Form(counts_as_visit=lambda e, t, first: not first or all(step[:2] != e[t][:2] for step in e[:t])),
    ),
    Mistake(
        "discount-exponent-wrong",
        "The power of gamma is not the number of steps since the visit.",
        "Seen from the visit, by how much is its own step's reward discounted? And the next?",
        with_power(lambda i, t, n: i),
        with_power(lambda i, t, n: i - t + 1),
        with_power(lambda i, t, n: n - 1 - i),
        with_power(lambda i, t, n: min(i - t, 1)),
    ),
    Mistake(
        "whole-episode-return",
        "A state is credited with rewards from before it was visited.",
        "Where does a state's return begin?",
        Form(discounted_return=lambda episode, t, gamma: estimation.discounted_return(episode, 0, gamma)),
    ),
    Mistake(
        "repeat-gets-first-return",
        "A repeated visit is given the return of an earlier one.",
        "If you search the episode for a step that occurs twice, which position do you get?",
        Form(discounted_return=lambda e, t, gamma: estimation.discounted_return(e, e.index(e[t]), gamma)),
        Form(
            discounted_return=lambda e, t, gamma: estimation.discounted_return(
                e, [step[0] for step in e].index(e[t][0]), gamma
            )
        ),
        slip=True,
    ),
    Mistake(
        "immediate-reward-as-return",
        "Only the reward of the visit's own step is averaged.",
        "What else happens between the visit and the end of the episode?",
        Form(discounted_return=lambda episode, t, gamma: episode[t][2]),
    ),
    Mistake(
        "repeat-skips-reward",
        "Skipping a repeated visit also drops its reward from the earlier returns.",
        "A repeat gives no new sample, but was its reward still earned?",
        Form(visit_returns=skipping_repeats),
    ),
    Mistake(
        "count-out-of-step",
        "The count that you divide by is not the number of returns averaged.",
        "When a state's first return arrives, what is N, and what should V become?",
        Form(mean=lambda samples: sum(samples) / Fraction(len(samples) + 1)),
        Form(direct_evaluation=lambda e, gamma, first: over_all_visits(e, gamma, first, running=True)),
        Form(direct_evaluation=lambda e, gamma, first: over_all_visits(e, gamma, first, running=False)),
        slip=True,
    ),
    Mistake(
        "start-state-only",
        "Only each episode's first state gets a return.",
        "What does the rest of the episode say about the states along the way?",
        Form(direct_evaluation=start_states_only),
        Form(
            direct_evaluation=lambda episodes, *rest: (
                {step[0]: 0 for step in observed_steps(episodes)} | start_states_only(episodes, *rest)
            )
        ),
    ),
)

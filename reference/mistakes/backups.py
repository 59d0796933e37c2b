"""Mistakes in one backup, in k backups of Q, and in shaping."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from operator import itemgetter

from reference import learning, planning, shaping
from reference.estimation import mean
from reference.mistakes.habits import sweep_in_place
from reference.mistakes.model import ARRAYS, Form, Mistake, in_arrays, on_the_same_cases, placeholder
from reference.planning import Update, backup, best_action, best_value, expected_return, q_value, zeros
from reference.types import Action, Number, Outcome, Policy, QValues, Row, State, Table, Values


def future(outcomes: Sequence[Outcome], V: Values) -> Number:
    return sum(p * V[s2] for p, s2, _, _ in outcomes)


def partial_sums(outcomes: Sequence[Outcome], V: Values, gamma: Number) -> list[Number]:
    return list(accumulate(p * (r + gamma * V[s2]) for p, s2, r, _ in outcomes))


def one_per_successor(outcomes: Sequence[Outcome]) -> list[Outcome]:
    return list({outcome[1]: outcome for outcome in outcomes}.values())


def with_weight(weight: Number) -> Form:
    return Form(
        expected_return=lambda out, V, gamma: sum(weight * (r + gamma * V[s2]) for _, s2, r, _ in out)
    )


def dropping_below(least: float) -> Form:
    return Form(
        expected_return=lambda out, V, gamma: planning.expected_return(
            [outcome for outcome in out if outcome[0] >= least], V, gamma
        )
    )


def merged_by_successor(
    outcomes: Sequence[Outcome], reward: Callable[[list[Number]], Number]
) -> list[Outcome]:
    listings: dict[State, list[Outcome]] = {}
    for outcome in outcomes:
        listings.setdefault(outcome[1], []).append(outcome)
    return [
        (sum(o[0] for o in same), s2, reward([o[2] for o in same]), same[0][3])
        for s2, same in listings.items()
    ]


def merging(reward: Callable[[list[Number]], Number]) -> Form:
    return Form(
        expected_return=lambda out, V, gamma: planning.expected_return(
            merged_by_successor(out, reward), V, gamma
        )
    )


def staying_otherwise(pays: int) -> Form:
    """The first outcome is taken for the move, and the rest of the probability for staying put."""

    def value(P: Table, V: Values, s: State, a: Action, gamma: Number) -> Number:
        p, _, r, _ = first = P[s][a][0]
        return expected_return([first, (1 - p, s, pays * r, False)], V, gamma)

    return Form([ARRAYS], q_value=value)


def arrival_rewards(P: Table) -> Values:
    return {s2: r for actions in P.values() for outcomes in actions.values() for _, s2, r, _ in outcomes}


def reward_of_state(P: Table, V: Values, s: State, a: Action, gamma: Number) -> Number:
    R = arrival_rewards(P)
    return sum(p * (R[s2] + gamma * V[s2]) for p, s2, _, _ in P[s][a])


def in_vector(row: Row, size: int) -> Row:
    """The row as a vector of zeros holds it, when the vector's size is not the number of actions."""
    if len(row) > size:
        raise IndexError
    return dict.fromkeys(range(size), 0) | row


def running_row(P: Table, V: Values, s: State, gamma: Number) -> Row:
    return dict(zip(P[s], accumulate(q_value(P, V, s, a, gamma) for a in P[s])))


def best_so_far_after_reward(P: Table, V: Values, s: State, gamma: Number) -> Row:
    """The reward is worked out whole, and then the future is added one outcome at a time."""
    return {
        a: expected_return(outcomes, zeros(P), gamma)
        + max(accumulate(gamma * p * V[s2] for p, s2, _, _ in outcomes))
        for a, outcomes in P[s].items()
    }


def summing_in_the_table(cleared: bool) -> Form:
    def value(P: Table, V: Values, s: State, a: Action, gamma: Number) -> Number:
        total, seen = 0, V | {s: 0} if cleared else V
        for outcome in P[s][a]:
            total += expected_return([outcome], seen, gamma)
            seen = V | {s: total}
        return total

    return Form(
        ["policy_evaluation"],
        policy_backup=lambda policy: lambda P, V, s, gamma: value(P, V, s, policy[s], gamma) if P[s] else 0,
    )


def running_sweep(P: Table, V: Values, gamma: Number, update: Update) -> Values:
    totals = accumulate(update(P, V, s, gamma) for s in P)
    return {s: total if P[s] else 0 for s, total in zip(P, totals)}


def sharing_one_table(P: Table, gamma: Number) -> Iterator[Values]:
    """The new table is made once, so after the first sweep it is the old one too."""
    yield zeros(P)
    V = planning.bellman_sweep(P, zeros(P), gamma)
    while True:
        yield V
        V = sweep_in_place(P, V, gamma, backup)


def values_of(Q: QValues) -> Values:
    return {s: best_value(row) for s, row in Q.items()}


def q_sweep_in_place(P: Table, Q: QValues, gamma: Number) -> QValues:
    Q = {s: dict(row) for s, row in Q.items()}
    for s in P:
        for a in P[s]:
            Q[s][a] = q_value(P, values_of(Q), s, a, gamma)
    return Q


def own_entry_sweep(P: Table, Q: QValues, gamma: Number, after_done: bool) -> QValues:
    def entry(s: State, a: Action) -> Number:
        return sum(p * (r + gamma * Q[s][a] * (after_done or not done)) for p, _, r, done in P[s][a])

    return {s: {a: entry(s, a) for a in P[s]} for s in P}


def committed_sweep(P: Table, Q: QValues, gamma: Number, otherwise: Values) -> QValues:
    def entry(outcomes: Sequence[Outcome]) -> Number:
        plans = dict.fromkeys(a2 for _, s2, _, _ in outcomes for a2 in Q[s2]) or [None]
        return max(
            expected_return(outcomes, {s: Q[s].get(a2, otherwise[s]) for s in P}, gamma) for a2 in plans
        )

    return {s: {a: entry(P[s][a]) for a in P[s]} for s in P}


def reward_of_staying(P: Table, V: Values, s: State, a: Action, gamma: Number) -> Number:
    paid = next((r for _, s2, r, _ in P[s][a] if s2 == s), 0)
    return expected_return([(p, s2, paid, done) for p, s2, _, done in P[s][a]], V, gamma)


def for_certain(pick: Callable[[Sequence[Outcome]], Outcome]) -> Form:
    def value(outcomes: Sequence[Outcome], V: Values, gamma: Number) -> Number:
        _, s2, r, _ = pick(outcomes)
        return r + gamma * V[s2]

    return on_the_same_cases(Form((ARRAYS, "value_trace"), expected_return=value))


def cut_at_an_end(last: Callable[[Number, Number, Number], Number], goes_on: bool) -> Form:
    """At an outcome that ends the episode, the total becomes last(total, p, r)."""

    def value(outcomes: Sequence[Outcome], V: Values, gamma: Number) -> Number:
        total: Number = 0
        for p, s2, r, done in outcomes:
            total = last(total, p, r) if done else total + p * (r + gamma * V[s2])
            if done and not goes_on:
                break
        return total

    return in_arrays(expected_return=value)


def sweeping(count: int) -> Form:
    return on_the_same_cases(
        Form(["value_trace"], value_trace=lambda P, gamma, k: planning.value_trace(P, gamma, count))
    )


def carrying_the_row(P: Table, V: Values, gamma: Number) -> Policy:
    totals: Row = {}
    policy = {}
    for s in filter(P.get, P):
        totals = {a: totals.get(a, 0) + q_value(P, V, s, a, gamma) for a in P[s]}
        policy[s] = best_action(totals)
    return policy


WITHOUT_REWARD = Form(
    ("q_value", "bellman_sweep", "value_iteration", "policy_evaluation", "q_iteration"),
    expected_return=lambda outcomes, V, gamma: gamma * future(outcomes, V),
)

MISTAKES = (
    Mistake(
        "values-never-computed",
        "Every value is still the 0 that it started as.",
        "Is this part written yet, and do you return the table that you fill in?",
        placeholder(Form(settle=lambda P, *_: zeros(P))),
        placeholder(
            Form(
                [ARRAYS], settle=lambda P, *_: zeros(P), greedy_policy=lambda P, *_: planning.first_policy(P)
            )
        ),
        placeholder(Form(policy_iteration=lambda P, *_: (zeros(P), planning.first_policy(P)))),
        placeholder(Form(value_trace=lambda P, *_: [zeros(P)])),
        placeholder(Form(q_sweep=lambda P, Q, gamma: Q)),
    ),
    Mistake(
        "reward-outside-expectation",
        "Each outcome's reward is added in full, without its probability.",
        "Is the reward inside the bracket that p multiplies?",
        Form(expected_return=lambda out, V, gamma: sum(r + p * gamma * V[s2] for p, s2, r, _ in out)),
        in_arrays(
            expected_return=lambda out, V, gamma: sum(
                r if done else p * (r + gamma * V[s2]) for p, s2, r, done in out
            )
        ),
    ),
    Mistake(
        "future-outside-expectation",
        "Each outcome's next value is added in full, without its probability.",
        "Is the next state's value inside the bracket that p multiplies?",
        Form(expected_return=lambda out, V, gamma: sum(p * r + gamma * V[s2] for p, s2, r, _ in out)),
    ),
    Mistake(
        "unweighted-mean-reward",
        "The rewards are averaged as if all outcomes were equally likely.",
        "How much should a rare outcome's reward count?",
        Form(expected_return=lambda out, V, gamma: mean([o[2] for o in out]) + gamma * future(out, V)),
    ),
    Mistake(
        "first-outcome-reward",
        "The first outcome's reward is used for every outcome.",
        "Can the reward depend on where the action lands?",
        Form(expected_return=lambda out, V, gamma: out[0][2] + gamma * future(out, V)),
    ),
    Mistake(
        "last-outcome-reward",
        "The last outcome's reward is used for every outcome.",
        "Is the reward added inside the loop over outcomes, or after it?",
        Form(expected_return=lambda out, V, gamma: out[-1][2] + gamma * future(out, V)),
    ),
    Mistake(
        "rare-outcomes-dropped",
        "Outcomes with a small probability are left out.",
        "Can an unlikely outcome still matter, if it pays enough?",
        *map(dropping_below, (0.1, 0.05, 0.01, 0.001, 0.0001)),
        slip=True,
    ),
    Mistake(
        "first-outcome-only",
        "Only the action's first outcome is read.",
        "What happens to the other outcomes when an action is not deterministic?",
        Form(expected_return=lambda out, V, gamma: out[0][2] + gamma * V[out[0][1]]),
        Form(expected_return=lambda out, V, gamma: planning.expected_return(out[:1], V, gamma)),
        Form(expected_return=lambda out, V, gamma: out[0][2] + gamma * future(out[:1], V)),
        staying_otherwise(pays=0),
        staying_otherwise(pays=1),
    ),
    Mistake(
        "last-outcome-wins",
        "Only the action's last outcome is left in the result.",
        "Does each outcome add to the total, or replace it?",
        Form(expected_return=lambda out, V, gamma: planning.expected_return(out[-1:], V, gamma)),
        Form(expected_return=lambda out, V, gamma: out[-1][2] + gamma * future(out[-1:], V)),
        for_certain(itemgetter(-1)),
        Form(
            shape_rewards=lambda P, phi, gamma: shaping.shape_rewards(
                {s: {a: P[s][a][-1:] for a in P[s]} for s in P}, phi, gamma
            )
        ),
    ),
    Mistake(
        "likeliest-outcome-only",
        "Only the action's most likely outcome is read.",
        "What do the less likely outcomes add to an expectation?",
        for_certain(lambda outcomes: max(outcomes, key=itemgetter(0))),
    ),
    Mistake(
        "uniform-outcomes-assumed",
        "Every outcome gets the same weight, whatever its probability.",
        "Where is each outcome's own p used?",
        Form(expected_return=lambda out, V, gamma: mean([r + gamma * V[s2] for _, s2, r, _ in out])),
        with_weight(1),
        with_weight(Fraction(1, 3)),
        with_weight(Fraction(33, 100)),
    ),
    Mistake(
        "probability-added",
        "The probability is added to the outcome's worth.",
        "In an expectation, what does a probability do to a value?",
        Form(expected_return=lambda out, V, gamma: sum(p + r + gamma * V[s2] for p, s2, r, _ in out)),
        Form(expected_return=lambda out, V, gamma: sum(p + r + gamma + V[s2] for p, s2, r, _ in out)),
    ),
    Mistake(
        "max-over-partial-sums",
        "Actions are compared while their sums over outcomes are unfinished.",
        "Which loop is the comparison inside?",
        Form(q_row=lambda P, V, s, gamma: {a: max(partial_sums(P[s][a], V, gamma)) for a in P[s]}),
        Form(q_row=best_so_far_after_reward),
        slip=True,
    ),
    Mistake(
        "best-outcome-taken",
        "The maximum runs over single outcomes, as if the agent could choose where it lands.",
        "Which of the two, the action and its outcome, is the agent's choice?",
        Form(expected_return=lambda out, V, gamma: max(p * (r + gamma * V[s2]) for p, s2, r, _ in out)),
        Form(expected_return=lambda out, V, gamma: max(r + p * gamma * V[s2] for p, s2, r, _ in out)),
        Form(expected_return=lambda out, V, gamma: max(r + gamma * V[s2] for p, s2, r, _ in out if p)),
        in_arrays(expected_return=lambda out, V, gamma: max(o[2] for o in out) + gamma * future(out, V)),
    ),
    Mistake(
        "reward-attached-to-state",
        "One reward is kept for each destination state.",
        "Can two transitions into the same state pay differently?",
        Form(q_value=reward_of_state),
        Form(
            backup=lambda P, V, s, gamma: (
                arrival_rewards(P).get(s, 0) + gamma * best_value({a: future(P[s][a], V) for a in P[s]})
            )
        ),
    ),
    Mistake(
        "terminal-reward-dropped",
        "An outcome that ends the episode is left out altogether, with its reward.",
        "When done is true, which part of the outcome's worth is 0, and which is still earned?",
        Form(
            expected_return=lambda out, V, gamma: planning.expected_return(
                [o for o in out if not o[3]], V, gamma
            )
        ),
        Form(target=lambda r, future, done, gamma: 0 if done else r + gamma * future),
    ),
    Mistake(
        "ending-outcome-cuts-the-sum",
        "An outcome that ends the episode replaces the other outcomes, or stops their sum.",
        "If only one of an action's outcomes ends the episode, what becomes of the others?",
        cut_at_an_end(lambda total, p, r: r, goes_on=True),
        cut_at_an_end(lambda total, p, r: r, goes_on=False),
        cut_at_an_end(lambda total, p, r: p * r, goes_on=True),
        cut_at_an_end(lambda total, p, r: total + p * r, goes_on=False),
        in_arrays(
            expected_return=lambda out, V, gamma: (
                out[0][2] if out[0][3] else planning.expected_return(out, V, gamma)
            )
        ),
        slip=True,
    ),
    Mistake(
        "outcomes-weighted-twice",
        "Outcomes that are weighted by their probabilities already are weighted, or averaged, again.",
        "What do your weights add up to?",
        in_arrays(expected_return=lambda out, V, gamma: planning.expected_return(out, V, gamma) / len(out)),
        in_arrays(
            expected_return=lambda out, V, gamma: sum(p * (r + gamma * p * V[t]) for p, t, r, _ in out)
        ),
    ),
    Mistake(
        "reward-omitted",
        "The reward never enters the backup.",
        "What does the agent earn on this very step?",
        WITHOUT_REWARD,
    ),
    Mistake(
        "wrong-reward-arguments",
        "The reward is looked up with something that is not the action or the next state.",
        "Do you pass the action and the successor itself, and not None or a (successor, probability) pair?",
        on_the_same_cases(Form(["value_trace"], q_value=reward_of_staying)),
        slip=True,
    ),
    Mistake(
        "reads-global-env",
        "The function uses the demo's environment.",
        "Which argument holds the MDP that you were given?",
        slip=True,
    ),
    Mistake(
        "accumulator-not-reset",
        "A running sum carries over into the next action or state.",
        "At what moment does the sum need to be 0 again?",
        Form(q_row=running_row),
        in_arrays(greedy_policy=carrying_the_row),
        Form(["policy_evaluation"], sweep=running_sweep),
        Form(q_sweep=lambda P, Q, gamma: {s: running_row(P, values_of(Q), s, gamma) for s in P}),
        slip=True,
    ),
    Mistake(
        "summed-in-the-table",
        "A state's new value is added up in the table that is being read.",
        "If an outcome leads back to the same state, which number does it find there?",
        summing_in_the_table(cleared=True),
        summing_in_the_table(cleared=False),
        slip=True,
    ),
    Mistake(
        "backup-from-own-state",
        "The future value is read from the state being left.",
        "After the action, which state is the agent in?",
        Form(
            q_value=lambda P, V, s, a, gamma: expected_return(
                [(p, s, *rest) for p, _, *rest in P[s][a]], V, gamma
            )
        ),
        Form(
            q_value=lambda P, V, s, a, gamma: sum(
                p * (r if done else r + gamma * V[s]) for p, _, r, done in P[s][a]
            )
        ),
        Form(
            q_learning_update=lambda Q, s, a, r, s2, *rest: learning.q_learning_update(Q, s, a, r, s, *rest)
        ),
    ),
    Mistake(
        "duplicate-successor-overwritten",
        "When a successor is listed twice, one listing replaces the other.",
        "Do the probabilities that you use still sum to 1?",
        Form(
            expected_return=lambda out, V, gamma: planning.expected_return(one_per_successor(out), V, gamma)
        ),
        Form(
            expected_return=lambda out, V, gamma: (
                planning.expected_return(out, V, 0) + gamma * future(one_per_successor(out), V)
            )
        ),
        Form(
            shape_rewards=lambda P, phi, gamma: shaping.shape_rewards(
                {s: {a: one_per_successor(P[s][a]) for a in P[s]} for s in P}, phi, gamma
            )
        ),
        slip=True,
    ),
    Mistake(
        "duplicate-successor-rewards",
        "When a successor is listed twice, its probabilities are added up, but its rewards are not weighted.",
        "If two outcomes reach one state and pay differently, what does reaching it pay on average?",
        merging(sum),
        merging(lambda rewards: rewards[-1]),
        merging(lambda rewards: rewards[0]),
        slip=True,
    ),
    Mistake(
        "hardcoded-sizes",
        "The states or actions of one particular problem are assumed.",
        "Does every problem have the same ones? Which argument tells you what they are?",
        Form(q_row=lambda P, V, s, gamma: {a: q_value(P, V, s, a, gamma) for a in range(4) if P[s]}),
        Form(q_row=lambda P, V, s, gamma: {a: q_value(P, V, s, a, gamma) for a in range(len(P[s]))}),
        Form([ARRAYS], q_row=lambda P, V, s, gamma: in_vector(planning.q_row(P, V, s, gamma), 4)),
        Form([ARRAYS], q_row=lambda P, V, s, gamma: in_vector(planning.q_row(P, V, s, gamma), len(P))),
        Form(
            q_row=lambda P, V, s, gamma: {
                (a := list(P[s])[i]): q_value(P, V, s, a, gamma) for i in range(4) if P[s]
            }
        ),
        *(Form([ARRAYS], first_policy=lambda P, a=a: dict.fromkeys(P, a)) for a in (2, 3)),
        slip=True,
    ),
    Mistake(
        "in-place-when-k-steps-asked",
        "Later entries read values that this same sweep has already changed.",
        "In a batch sweep, which table does every backup read?",
        Form(bellman_sweep=lambda P, V, gamma: sweep_in_place(P, V, gamma, backup)),
        Form(q_sweep=q_sweep_in_place),
        Form(iterates=sharing_one_table),
    ),
    Mistake(
        "bootstraps-own-entry",
        "The future value is the entry Q[s][a] itself.",
        "Which state's row says what the future is worth?",
        Form(q_sweep=lambda P, Q, gamma: own_entry_sweep(P, Q, gamma, after_done=True)),
        Form(q_sweep=lambda P, Q, gamma: own_entry_sweep(P, Q, gamma, after_done=False)),
    ),
    Mistake(
        "backup-accumulates",
        "Each backup is added to the old entry.",
        "Does the backup already include the future, or only a change to it?",
        Form(
            q_sweep=lambda P, Q, gamma: {
                s: {a: Q[s][a] + q_value(P, values_of(Q), s, a, gamma) for a in P[s]} for s in P
            }
        ),
        Form(["bellman_sweep"], backup=lambda P, V, s, gamma: V[s] + planning.backup(P, V, s, gamma)),
    ),
    Mistake(
        "max-outside-expectation",
        "One next action is picked for all outcomes together.",
        "Does the agent choose its next action before or after it sees where it landed?",
        Form(q_sweep=lambda P, Q, gamma: committed_sweep(P, Q, gamma, zeros(P))),
        Form(q_sweep=lambda P, Q, gamma: committed_sweep(P, Q, gamma, values_of(Q))),
    ),
    Mistake(
        "sweep-count-off-by-one",
        "The loop runs one sweep too many or too few.",
        "What should k = 0 return, and k = 1?",
        Form(q_iteration=lambda P, gamma, k: planning.q_iteration(P, gamma, k + 1)),
        Form(q_iteration=lambda P, gamma, k: planning.q_iteration(P, gamma, k - 1)),
        Form(value_trace=lambda P, gamma, k: planning.value_trace(P, gamma, k + 1)[1:]),
        Form(value_trace=lambda P, gamma, k: [zeros(P), *planning.value_trace(P, gamma, k)[:-1]]),
        slip=True,
    ),
    Mistake(
        "sweep-count-ignored",
        "The number of sweeps is not the one that was passed in.",
        "Which loop counts the sweeps, and is the new table put in place inside it?",
        *map(sweeping, (1, 100)),
    ),
    Mistake(
        "potential-sign-flipped",
        "The two potentials have changed places.",
        "Should moving to a state of higher potential pay more, or less?",
        Form(shaped_reward=lambda r, phi, s, s2, gamma: r + gamma * phi[s] - phi[s2]),
        Form(shaped_reward=lambda r, phi, s, s2, gamma: r + phi[s] - gamma * phi[s2]),
    ),
    Mistake(
        "reward-replaced-by-shaping",
        "The shaping term replaces the reward.",
        "What became of the original reward?",
        Form(shaped_reward=lambda r, phi, s, s2, gamma: gamma * phi[s2] - phi[s]),
    ),
)

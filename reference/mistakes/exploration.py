"""Mistakes in epsilon-greedy and softmax."""

import math
from collections.abc import Callable
from fractions import Fraction

from reference import exploration, planning
from reference.mistakes.model import Form, Mistake, placeholder
from reference.planning import best_action, best_actions
from reference.types import Number, Row


def excluding_greedy(q: Row, epsilon: Number, alone: Number) -> Row:
    greedy = best_action(q)
    if len(q) == 1:
        return {greedy: alone}
    return {a: 1 - epsilon if a == greedy else epsilon / (len(q) - 1) for a in q}


def exploring_among(size: Callable[[int], int]) -> Form:
    def probabilities(q: Row, epsilon: Number) -> Row:
        greedy, n = best_action(q), size(len(q))
        return {a: epsilon / n * (i < n) + (1 - epsilon) * (a == greedy) for i, a in enumerate(q)}

    return Form(epsilon_greedy_probs=probabilities)


def random_when(untrained: Callable[[Row], bool]) -> tuple[Form, ...]:
    return (
        Form(epsilon_greedy_probs=lambda q, e: exploration.epsilon_greedy_probs(q, 1 if untrained(q) else e)),
        Form(greedy_choice=lambda q: dict.fromkeys(q, 1 / len(q)) if untrained(q) else best_action(q)),
        Form(
            ["value_trace"], best_action=lambda q: next(iter(q)) if untrained(q) else planning.best_action(q)
        ),
    )


def with_gaps_filled(q: Row, at_least: int) -> Row:
    numbered = all(isinstance(a, int) for a in q)
    return dict.fromkeys(range(max(at_least, max(q) + 1)), 0) | q if numbered else q


def unshifted(q: Row, temperature: Number) -> Row:
    weights = {a: math.exp(value / temperature) for a, value in q.items()}
    return {a: weight / sum(weights.values()) for a, weight in weights.items()}


def unshifted_in_numpy(q: Row, temperature: Number) -> Row:
    try:
        return unshifted(q, temperature)
    except ZeroDivisionError:
        return dict.fromkeys(q, math.nan)
    except OverflowError:  # Infinity over infinity is NaN, and anything else over it is 0.
        return {a: math.nan if value / temperature > 709 else 0 for a, value in q.items()}


def divided_inside(q: Row, temperature: Number, shift: Number, by_weights: bool) -> Row:
    scaled = {a: (value - shift) / temperature for a, value in q.items()}
    total = sum(map(math.exp, scaled.values())) if by_weights else sum(scaled.values())
    return {a: math.exp(x / total) for a, x in scaled.items()}


MISTAKES = (
    Mistake(
        "epsilon-inverted",
        "Epsilon is used as the chance of exploiting.",
        "With epsilon = 0, how often should the agent explore?",
        Form(epsilon_greedy_probs=lambda q, epsilon: exploration.epsilon_greedy_probs(q, 1 - epsilon)),
    ),
    Mistake(
        "explore-excludes-greedy",
        "Exploring never picks the greedy action.",
        "With epsilon = 1, what chance should each action have?",
        Form(epsilon_greedy_probs=lambda q, epsilon: excluding_greedy(q, epsilon, 1)),
        Form(epsilon_greedy_probs=lambda q, epsilon: excluding_greedy(q, epsilon, 1 - epsilon)),
        Form(epsilon_greedy_probs=lambda q, e: {a: 1 - e if a == best_action(q) else e / len(q) for a in q}),
        slip=True,
    ),
    Mistake(
        "random-range-off-by-one",
        "Exploration is spread over one action too few or too many.",
        "How many actions are there, and does each get a share?",
        exploring_among(lambda n: max(n - 1, 1)),
        exploring_among(lambda n: n + 1),
        slip=True,
    ),
    Mistake(
        "ties-each-get-greedy-share",
        "Every tied best action gets the whole greedy share.",
        "What do your probabilities sum to when two actions tie?",
        Form(epsilon_greedy_probs=lambda q, e: {a: e / len(q) + (1 - e) * (a in best_actions(q)) for a in q}),
        slip=True,
    ),
    Mistake(
        "zero-means-untrained",
        "A row whose sum or maximum is 0 is treated as if nothing were known.",
        "Can such a row still have one best action?",
        *random_when(lambda q: sum(q.values()) == 0),
        *random_when(lambda q: max(q.values()) == 0),
        slip=True,
    ),
    Mistake(
        "illegal-actions-included",
        "Actions that the state does not have get some probability.",
        "Where does your list of actions come from?",
        *(
            Form(
                epsilon_greedy_probs=lambda q, e, n=n: exploration.epsilon_greedy_probs(
                    with_gaps_filled(q, n), e
                ),
                softmax_probs=lambda q, t, n=n: exploration.softmax_probs(with_gaps_filled(q, n), t),
            )
            for n in (0, 4)
        ),
        Form(
            epsilon_greedy_probs=lambda q, e: exploration.epsilon_greedy_probs(
                dict.fromkeys(range(4), -math.inf) | q, e
            )
        ),
        slip=True,
    ),
    Mistake(
        "explore-with-no-actions",
        "An action is drawn at random in a state that has none.",
        "What should happen at a terminal state, before any coin is flipped?",
        slip=True,
    ),
    Mistake(
        "greedy-action-not-returned",
        "When the agent does not explore, no action comes back.",
        "Does every branch end in an action that is returned?",
        Form(behaviour=lambda q, e: {a: e / len(q) for a in q} | {None: 1 - e} if q else {}),
    ),
    Mistake(
        "epsilon-ignored",
        "The choice does not depend on epsilon.",
        "What should the agent do with epsilon = 0, and with epsilon = 1?",
        Form(epsilon_greedy_probs=lambda q, epsilon: exploration.epsilon_greedy_probs(q, 0)),
        placeholder(Form(epsilon_greedy_probs=lambda q, epsilon: exploration.epsilon_greedy_probs(q, 1))),
    ),
    Mistake(
        "softmax-overflow",
        "The values are exponentiated as they are, and exp overflows or vanishes.",
        "What can you do to every value without changing any probability?",
        Form(softmax_probs=unshifted),
        Form(softmax_probs=unshifted_in_numpy),
        slip=True,
    ),
    Mistake(
        "softmax-normalised-inside-exp",
        "The division by the total happens inside the exponential.",
        "Do your probabilities sum to 1? Which comes first, exp or the division?",
        Form(softmax_probs=lambda q, t: divided_inside(q, t, max(q.values()), by_weights=True)),
        Form(softmax_probs=lambda q, t: divided_inside(q, t, 0, by_weights=True)),
        Form(softmax_probs=lambda q, t: divided_inside(q, t, 0, by_weights=False)),
    ),
    Mistake(
        "temperature-inverted",
        "The values are multiplied by the temperature.",
        "Should a high temperature make the choice sharper, or more even?",
        Form(softmax_probs=lambda q, temperature: exploration.softmax_probs(q, Fraction(1) / temperature)),
    ),
    Mistake(
        "temperature-ignored",
        "The temperature has no effect.",
        "Where does the temperature enter, inside or outside the exponential?",
        Form(softmax_probs=lambda q, temperature: exploration.softmax_probs(q, 1)),
    ),
)

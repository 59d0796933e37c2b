"""Mistakes that show in what came back, whatever the algorithm. They need no prediction."""

from reference.mistakes.model import Mistake

MISTAKES = (
    Mistake(
        "extra-return-value",
        "More comes back than was asked for.",
        "What would code that unpacks your result find there?",
        slip=True,
    ),
    Mistake(
        "results-swapped",
        "The results come back in the wrong order.",
        "In which order does the handout list them?",
        slip=True,
    ),
    Mistake(
        "wrong-at-terminals",
        "What comes back for a terminal state is wrong.",
        "What is a terminal state worth, and which action does it have?",
        slip=True,
    ),
    Mistake(
        "crash-at-terminals",
        "It raises an exception wherever a terminal state is involved, and only there.",
        "What does a terminal state lack that every other state has?",
        slip=True,
    ),
    Mistake(
        "terminal-known-by-name",
        "A terminal state is recognised only by its usual name.",
        "What tells you that a state is terminal, whatever it is called?",
        slip=True,
    ),
    Mistake(
        "nothing-returned",
        "No result comes back.",
        "Does every path through the function end in a return statement?",
        slip=True,
    ),
    Mistake(
        "not-a-number",
        "The results are NaN.",
        "Where could your code divide 0 by 0, or take infinity from infinity?",
        slip=True,
    ),
    Mistake(
        "episodes-misreported",
        "The total reward or the length that is reported for an episode is not what happened in it.",
        "Is it started afresh in each episode, undiscounted, and does it count the last step?",
        slip=True,
    ),
    Mistake(
        "argument-changed",
        "An argument that had to be left as it was has been changed.",
        "Does your code write into the caller's table, or into a copy that shares its rows?",
        slip=True,
    ),
    Mistake(
        "ties-not-random",
        "A tie between the best actions always goes the same way, but it must be broken at random.",
        "Which action does your argmax give when two are equal? Would the other ever be tried?",
        slip=True,
    ),
    Mistake(
        "undefined-name",
        "The code reads a name that has not been given a value.",
        "Is it misspelt, or set only by the demo under __main__?",
        slip=True,
    ),
    Mistake(
        "action-is-a-float",
        "An action or a state is held as a float, and then used as an index.",
        "What type of number does your policy's array hold?",
        slip=True,
    ),
    Mistake(
        "policy-read-as-probabilities",
        "The policy is read as a row of probabilities for each state, but it holds one action.",
        "What does the handout say that policy[s] is?",
        slip=True,
    ),
    Mistake(
        "divides-by-gamma",
        "The code divides by gamma, which may be 0.",
        "Can your test be written with a product instead?",
        slip=True,
    ),
    Mistake(
        "signature-changed",
        "The function does not take the arguments that the handout gives it.",
        "Have you added, removed or moved a parameter?",
        slip=True,
    ),
)

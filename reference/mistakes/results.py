"""Mistakes that show in what came back, whatever the algorithm. They need no prediction."""

from reference.mistakes.model import Mistake, in_arrays

MISTAKES = (
    Mistake(
        "extra-return-value",
        "More comes back than was asked for.",
        "What would code that unpacks your result find there?",
        slip=True,
    ),
    Mistake(
        "half-of-the-pair-returned",
        "One table comes back, where the values and the policy are both asked for.",
        "What does the handout's return line hold?",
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
    Mistake(
        "values-in-place-of-actions",
        "The policy holds each action's value, where the best action belongs.",
        "Once you have a state's row of values, which one number does the policy need?",
        in_arrays(best_action=lambda row: int(max(row.values()))),
        slip=True,
    ),
    Mistake(
        "variable-not-set",
        "A variable is read on a path where nothing has been assigned to it.",
        "What does it hold if the loop or the branch that sets it never runs?",
        slip=True,
    ),
    Mistake(
        "none-used-as-a-value",
        "None is used where a number or a table is needed.",
        "Does it come from a starting value that was never replaced, or from a call that returns nothing?",
        slip=True,
    ),
    Mistake(
        "call-or-lookup-confused",
        "A function is used without being called, or something that is no function is called.",
        "On that line, which names need (), and which need []?",
        slip=True,
    ),
    Mistake(
        "call-arguments-wrong",
        "A call passes other arguments than the function takes.",
        "Which parameters does that function have, and in which order?",
        slip=True,
    ),
    Mistake(
        "unpacked-wrongly",
        "Something is unpacked into more names than it has parts, or fewer.",
        "What exactly does one item hold?",
        slip=True,
    ),
    Mistake(
        "number-used-as-a-table",
        "A single number is indexed or looped over, as if it were a table.",
        "What does that variable hold by the time this line runs?",
        slip=True,
    ),
    Mistake(
        "table-used-as-a-number",
        "A whole table, list or tuple is used where one number or key is needed.",
        "Which of its entries did you mean?",
        slip=True,
    ),
    Mistake(
        "shapes-mismatched",
        "Arrays whose shapes do not fit each other are combined.",
        "Which axis of each array runs over states, and which over actions?",
        slip=True,
    ),
    Mistake(
        "entry-not-there",
        "The code looks up an entry that the table does not have.",
        "Which keys does the table have at that moment, and where does yours come from?",
        slip=True,
    ),
    Mistake(
        "endless-recursion",
        "Functions call each other, or themselves, without end.",
        "Which of them should read a stored value, and not work it out again?",
        slip=True,
    ),
)

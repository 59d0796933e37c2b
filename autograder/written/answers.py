"""What a part may ask for: the secret half of each kind in `autograder.written.kinds`."""

from autograder.written.kinds.choice.key import Choice, yes_no
from autograder.written.kinds.condition.key import Condition, Intervals
from autograder.written.kinds.counterexample.key import Counterexample
from autograder.written.kinds.either.key import Either
from autograder.written.kinds.equation.key import Equation
from autograder.written.kinds.fields.key import Fields
from autograder.written.kinds.formula.key import Formula, Point, grid
from autograder.written.kinds.function.key import CodeAnswer, FunctionCase
from autograder.written.kinds.graph.key import Graph
from autograder.written.kinds.integer_policy.key import IntegerPolicy, Tails
from autograder.written.kinds.number.key import NumberAnswer
from autograder.written.kinds.policy.key import PolicyAnswer
from autograder.written.kinds.selection.key import Selection
from autograder.written.kinds.table.key import ONLY_ROW, Matching, TableAnswer
from autograder.written.kinds.transitions.key import TransitionsAnswer
from autograder.written.marking.answer import Definitions, Own, Rule, WrittenAnswer, WrongAnswer
from autograder.written.marking.spelling import Exact, exact_tex, exact_text, label, label_text, labels

__all__ = [
    "ONLY_ROW",
    "Choice",
    "CodeAnswer",
    "Condition",
    "Counterexample",
    "Definitions",
    "Either",
    "Equation",
    "Exact",
    "Fields",
    "Formula",
    "FunctionCase",
    "Graph",
    "IntegerPolicy",
    "Intervals",
    "Matching",
    "NumberAnswer",
    "Own",
    "Point",
    "PolicyAnswer",
    "Rule",
    "Selection",
    "TableAnswer",
    "Tails",
    "TransitionsAnswer",
    "WrittenAnswer",
    "WrongAnswer",
    "exact_tex",
    "exact_text",
    "grid",
    "label",
    "label_text",
    "labels",
    "yes_no",
]  # fmt: skip

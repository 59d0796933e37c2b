"""What a sheet of written questions is made from.

A `Sheet` is a list of `Question`s. Each works its parameters into `Section`s of `Part`s, and a part has a
prompt, an answer and working:

    def work(given: Parameters) -> list[Section]:
        pay, gamma = given["pay"], given["gamma"]
        prompt = [f"What is a reward of ${tex(pay)}$ at every step worth?"]
        return [Section("Discounting", [], [Part("1", prompt, NumberAnswer(pay / (1 - gamma)))])]

    def draw(random: Random) -> Parameters:
        return {"pay": Fraction(random.integer(2, 9))}

    numbers = {"pay": Fraction(1), "gamma": Fraction(9, 10)}
    SHEET = Sheet("hw1", "Homework 1", [Question("for ever", work, numbers, draw)])

`questions` builds the usual exercises on any MDP, answer and working together. `whiteboard` writes backups
out in numbers, and `grids` moves about a map.
"""

# ruff: noqa: I001
from autograder import questions
from autograder.documents.content import (
    Axis, Band, Bars, Block, Board, Cell, Code, Diagram, Direction, Edge, Grid, Items, Line, Math, Node,
    Picture, Plot, SideBySide, Space, Square, Tabular, Text, code, decimal, exact, literal, number, rounded,
    show, tex, tex_name,
)  # fmt: skip
from autograder.questions import grids, whiteboard
from autograder.written.answers import (
    WrittenAnswer, FunctionCase, Choice, Condition, Counterexample, Either, Equation, Exact, Fields, Formula,
    CodeAnswer, Graph, IntegerPolicy, Matching, NumberAnswer, Own, Point, PolicyAnswer, Selection,
    Definitions, TableAnswer, Tails, TransitionsAnswer, exact_tex, grid, yes_no,
)  # fmt: skip
from autograder.written.sheets.model import Parameters, Part, Prose, Question, Section, Sheet, require
from autograder.written.sheets.randomness import Random

__all__ = [  # noqa: RUF022
    # A sheet and its numbers.
    "Sheet", "Question", "Section", "Part", "Prose", "Parameters", "Random", "require",
    # The kinds of answer.
    "WrittenAnswer", "NumberAnswer", "Choice", "yes_no", "Selection", "Matching", "TableAnswer",
    "PolicyAnswer", "TransitionsAnswer", "Graph", "Formula", "Condition", "Equation", "IntegerPolicy",
    "Counterexample", "CodeAnswer", "Fields", "Either",
    # What answers are given, and what their rules for follow-through receive.
    "Exact", "Point", "grid", "Tails", "FunctionCase", "Own", "Definitions",
    # What a prompt or working shows.
    "Block", "Text", "Math", "Items", "Code", "Tabular", "SideBySide", "Space", "Picture", "Diagram", "Node",
    "Edge", "Grid", "Square", "Cell", "Direction", "Board", "Plot", "Axis", "Line", "Band", "Bars",
    # Names and numbers as text.
    "literal", "code", "tex_name", "tex", "exact_tex", "number", "show", "exact", "rounded", "decimal",
    # Ready-made exercises.
    "questions", "whiteboard", "grids",
]  # fmt: skip

"""Each kind of question on one small problem. The answers are spelt otherwise than in the key."""

import json
import random
from pathlib import Path

import jsonschema
import pytest
import yaml

from autograder.base.errors import UsageError
from autograder.problems.asks import KINDS
from autograder.problems.exercise import Exercise
from autograder.written.files import answers_template, full_answers
from reference.mistakes.catalogue import MISTAKES

HERE = Path(__file__).parent
FUZZED = 150
# By label: a right answer in another spelling, a wrong one, and the name or advice that that gets.
CASES = {
    "choice": ("q learning", "sarsa", "Which action does its target use?"),
    "all": ("[pi, vi]", "VI, PI, SARSA, TD(0)", None),
    "long": ("(a)", "It makes it more hasty", None),
    "tf": ("F", "yes", None),
    "match": (
        "{vi: Planning, sarsa: on, q-learning: off}",
        "{SARSA: off-policy, Q-learning: on-policy, VI: planning}",
        None,
    ),
    "worth": ("8/(1 - 0.5)", "8", "The first reward is not discounted."),
    "twice": ("32.00", "16", None),
    "table": ("[8, 8/2]", "[8, 8]", None),
    "formula": ("r + γr/(1-γ)", "r*gamma/(1-gamma)", None),
    "series": ("sum_{i=0}^{k-1} 8 gamma^i", "8/(1-gamma)", None),
    "backup": (
        "max_a sum_{s'} (T(s,a,s') R(s,a,s') + gamma T(s,a,s') V(s'))",
        "max_a sum_{s'} T(s,a,s') gamma (R(s,a,s') + V(s'))",
        None,
    ),
    "condition": ("3p - 1 > 0", "p > 1/3 or p < 0.001", None),
    "equation": ("2 U(reef) - U(dock) = 0", "U(reef) = U(dock)", None),
    "discount": ("32gamma^2 - 43gamma + 12 < 0", "gamma < 0.40 or gamma > 0.95", "inequality-reversed"),
    "toll": ("toll + 3 > 7gamma/8", "toll > -2.5", None),
    "whole": ("(3/5, 1]", "calm > 0.5", None),
    "in_gamma": ("8(3γ - 1)/(4 - γ)", "8gamma(3gamma - 1)/(4 - gamma)", "reward-discounted"),
    "in_both": ("{dock: (24gamma + 4toll)/(4 - gamma), reef: 8}", "{dock: 6gamma + toll, reef: 8}", None),
    "uniform": ("[-0.20, 3.95]", "[8/7, 8]", "evaluation-takes-max"),
    "mixed": ("[-0.39, 3.90]", "[-0.20, 3.95]", "policy-ignored"),
    "policy_q": (
        "{dock: [0.05, -0.59], reef: {sail: 8, wait: -0.2}}",
        "{dock: [0.82, 1.14], reef: {sail: 8, wait: 0.57}}",
        "evaluation-takes-max",
    ),
    "evaluate": (
        "{U1: [-1.325, 4], U2: [-0.59, 3.67]}",
        "{U1: [-1.325, 3.67], U2: [-0.68, 3.83]}",
        "in-place-when-k-steps-asked",
    ),
    "bellman": (
        "U(dock) = 0.3(0.25 + gamma U(dock)) + 0.7(-2 + gamma(0.75U(reef) + 0.25U(dock)))",
        "U(dock) = -1.325 + 0.525U(reef) + 0.475U(dock)",
        "discount-omitted",
    ),
    "in_place": (
        "[[161/4, 161/4], [81/2, 81/2]]",
        "[[40.25, 40], [40.5, 40.25]]",
        "batch-when-in-place-asked",
    ),
    "last": ("{U3: 1.13}", "{U3: 1.03}", None),
    "greedy": ("[Sail, Sail]", "[wait, sail]", None),
    "ahead": ("{dock: [9/4, 3/2]}", "{dock: [2.125, 2.5]}", "reward-discounted"),
    "q_k": (
        "{dock: [3/8, 1.03], reef: {sail: 8, wait: 1/8}}",
        "{dock: [0.5, 4.06], reef: {sail: 8, wait: 0.25}}",
        "discount-omitted",
    ),
    "horizon": (
        "{U1: [1/4, 8], pi1: [wait, sail], U2: [1.03, 8], pi2: [sail, sail]}",
        "{U1: [1/4, 8], pi1: [sail, sail], U2: [1.03, 8], pi2: [wait, sail]}",
        "policies-reversed",
    ),
    "pi": (
        "{U_pi0: [1/2, 1/4], pi1: [wait, sail], U_pi1: [1/2, 8], "
        "pi2: [sail, sail], U_pi2: [1.14, 8], pi3: [sail, sail]}",
        "{U_pi0: [1/2, 1/4], pi1: [wait, sail]}",
        None,
    ),
    "cheap": ("3.43", "1.14", None),
    "return": ("[2, 6, 8, 4, 2]", "[12, 13, 11, 5, 2]", "discount-omitted"),  # Sutton and Barto, exercise 3.8
    "for_ever": ("2 + 0.9 * 70", "58.5", "reward-discounted"),  # Exercise 3.9
    "n_step": ("[11/8, 5]", "[1.25, 5]", "bootstrap-omitted"),
    "td_lambda": ("[-2, -1, 8, -3/8, 4]", "[-2, -1, 8, 1.25, 4]", "trace-decay-without-gamma"),
    "expected": (
        "{dock: {sail: -1/8}, reef: {sail: 8}}",
        "{dock: {sail: 1}, reef: {sail: 8}}",
        "expectation-is-max",
    ),
    "sarsa_lambda": ("[-2, -1, 8, -3/8, 4]", "[-2, -1, 8, -0.5, 4]", "replacing-traces"),
    "double": ("{Q1: [-1/2, 8], Q2: [0]}", "{Q1: [0, 8], Q2: [2.75]}", "one-table-picks-and-values"),
    "dyna": (
        "{dock: {sail: -3/4}, reef: {sail: 4}}",
        "{dock: {sail: -1.5}, reef: {sail: 4}}",
        "planning-omitted",
    ),
    "control": (
        "{dock: {sail: -1, greedy: Wait}, reef: {sail: 8, greedy: Sail}}",
        "{dock: {sail: 0.5, greedy: sail}, reef: {sail: 8, greedy: sail}}",
        "visit-rule-swapped",
    ),
    "batch": ("[0.0, 8]", "[0.5, 8]", "batch-td-as-monte-carlo"),
    "ratio": (
        "{dock: [2*2*2, -8], reef: [2, 16]}",
        "{dock: [4, -4], reef: [1, 8]}",
        "ratio-omits-own-action",
    ),
    "linear": (
        "[[-5/2, -1/4, 0], [-15/8, -19/16, 0], [9.19, 3.41, 9.19]]",
        "{step1: [-2.5, -0.25, 0], step2: [-1.875, -1.1875, 0], step3: [9.1875, 3.41, 4.59]}",
        None,
    ),
    "reinforce": (
        "[[-1, 1/4, -1/4], [2, -0.06, 0.06], [8, -1/2, 1/2]]",
        "[[-1, 1/4, -1/4], [2, -0.37, 0.37], [8, -2, 2]]",
        "step-discount-wrong",
    ),
    "explore": ("[10%, 4/5, 1/10]", "[0.15, 0.7, 0.15]", "explore-excludes-greedy"),
    "ucb": (
        "{a: 1 + 2sqrt(ln(10)), b: 2.51, action: A}",
        "{a: 3, b: 2.17, action: a}",
        "bonus-logarithm-wrong",
    ),
    "bandit": ("[2, 5, 6/2, 15/3]", "[2, 5, 3, 4]", "running-mean-wrong"),
}


def test_every_kind_is_tried_and_is_in_the_schema(every_question):
    files = [
        yaml.load((HERE / name).read_text(), yaml.CSafeLoader)
        for name in ("every_question.yaml", "machine_questions.yaml")
    ]
    tried = {question["ask"] for each in files for question in each["questions"]} | {"transitions", "rewards"}
    assert tried == {kind.name() for kind in KINDS}
    assert CASES.keys() == every_question.parts.keys()
    jsonschema.validate(files[0], Exercise.model_json_schema())


def test_it_is_the_same_exercise_once_stored(every_question):
    stored = json.dumps(every_question.exercise.model_dump(mode="json", exclude_defaults=True))
    assert Exercise.model_validate(json.loads(stored)) == every_question.exercise


@pytest.mark.parametrize("variant", [None, "spring"])
def test_the_key_earns_all_and_a_blank_nothing(homework, variant):
    work = homework((HERE / "every_question.yaml").read_text(), variant)
    assert {check.verdict for check in work.marks(full_answers([work.sheet])).values()} == {"correct"}
    assert {check.score for check in work.marks(answers_template([work.sheet])).values()} == {0}
    pay = work.sheet.parameters["the number pay"]
    assert f"a reward of {pay} at every step" in work.page(answers=True)
    assert work.parts["worth"].answer.value == 2 * pay


@pytest.mark.parametrize("label", CASES)
def test_another_spelling_is_right_and_a_wrong_answer_loses(every_question, label):
    right, wrong, diagnosis = CASES[label]
    assert every_question.mark(label, right).verdict == "correct"
    check = every_question.mark(label, wrong)
    assert check.score < check.points
    assert diagnosis is None or diagnosis in check.mistakes or diagnosis in check.feedback


def test_every_mistake_that_is_looked_for_exists(every_question):
    named = {name for part in every_question.parts.values() for name in getattr(part.answer, "mistakes", ())}
    assert named <= MISTAKES.keys()


@pytest.mark.parametrize(
    ("label", "typed", "earlier"),
    [
        ("twice", "34", {"worth": "17"}),
        ("policy_q", "{dock: [0.75, -0.375], reef: {sail: 8, wait: 0.5}}", {"mixed": "[1, 4]"}),
    ],
)
def test_an_earlier_slip_costs_nothing_more(every_question, label, typed, earlier):
    assert every_question.mark(label, typed, **earlier).score == 1
    assert every_question.mark(label, typed).score < 1


@pytest.mark.parametrize(
    ("label", "typed", "entries"),
    [
        ("evaluate", "{U1: [-1, 4], U2: [-0.5125, 3.75]}", 4),
        ("in_place", "[[41, 41], [41.25, 41.25]]", 4),
        ("horizon", "{U1: [1/4, 4], pi1: [wait, sail], U2: [0.375, 8], pi2: [wait, sail]}", 8),
        ("return", "[2.125, 6.25, 8.5, 5, 2]", 5),
        ("td_lambda", "[-2, -1, 6, -0.6875, 3]", 5),
        ("ratio", "{dock: [6, -6], reef: [2, 16]}", 4),
        ("linear", "[[-2, 0, 0], [-2, -1, 0], [9, 3.5, 9]]", 7),
        ("reinforce", "[[-1, 1/4, -1/4], [2, -0.06, 0.06], [4, -1/4, 1/4]]", 9),
        ("ucb", "{a: 2.03, b: 2.51, action: b}", 3),
        ("bandit", "[2, 5, 4.5, 6]", 2),
    ],
)
def test_a_slip_within_an_answer_costs_one_entry(every_question, label, typed, entries):
    assert every_question.mark(label, typed).score * entries == entries - 1


def test_guessing_all_that_apply_earns_nothing(every_question):
    scores = [
        every_question.mark("all", typed).score
        for typed in ("VI", "VI, SARSA", "VI, PI, SARSA, TD(0)", "none")
    ]
    assert scores == [0.5, 0, 0, 0]


def test_staff_mark_the_reasoning(every_question):
    part = every_question.parts["tf"]
    assert (part.machine_points, part.staff_points, part.prose.rubric) == (
        1,
        2,
        ["Names the one fixed point."],
    )


def test_a_damaged_question_is_posed_or_refused_but_never_crashes(homework):
    text = (HERE / "every_question.yaml").read_text()
    head = text.partition("questions:")[0]
    questions = yaml.load(text, yaml.CSafeLoader)["questions"]
    values = [
        "0",
        "1",
        "-1",
        "dock",
        "home",
        "sail",
        "gamma",
        "toll",
        "uniform",
        "1..3",
        "",
        [],
        {},
        ["dock"],
        {"dock": 1},
    ]
    rng, refused = random.Random(0), []
    for _ in range(FUZZED):
        question = dict(rng.choice(questions))
        question[rng.choice([*question, "states", "gamma"])] = rng.choice(values)
        try:
            homework(f"{head}questions: [{json.dumps(question)}]").page(answers=True)
        except UsageError:
            refused.append(question)
    assert 0 < len(refused) < FUZZED

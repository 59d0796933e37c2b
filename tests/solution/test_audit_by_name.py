"""A build must not hang on the secret seed, whatever the instructor calls a function."""

from autograder.code.suite.candidates import audit_cases
from autograder.code.suite.probes import build_visible
from autograder.code.suite.simulation import Simulator
from autograder.solution.declared import compiled
from autograder.solution.entry import Declared


def test_whatever_the_audit_finds_wrong_fails_a_visible_case():
    # Under this name the usual draws miss one form of signed-delta.
    arguments = {"env": "gym_env", "gamma": "discount", "theta": "tolerance"}
    declared = Declared(
        "truncated_policy_iteration", "policy_iteration", arguments, returns=["policy", "values"]
    )
    simulator = Simulator(compiled(declared)._replace(revision="of a solution"))
    visible, audited = build_visible(simulator)[0].cases, list(audit_cases(simulator.function))
    unseen = [each for each in simulator.suspects if all(simulator.passes(each, case) for case in visible)]
    assert unseen
    assert [each.name for each in unseen if not all(simulator.passes(each, case) for case in audited)] == []

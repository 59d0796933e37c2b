"""The cases keep the interface's promises, and a stale or foreign suite is never used."""

import pickle
import shutil
from fractions import Fraction

import pytest

from autograder.base.errors import UsageError
from autograder.code import suite as suites
from autograder.code.judge.data import Suite, unpack
from autograder.code.judge.hidden import grouped
from autograder.code.suite import build
from autograder.code.suite.lessons import kit_suite
from autograder.code.suite.probes import build_visible
from autograder.code.suite.simulation import Simulator
from autograder.library.coding import ALGORITHMS
from reference import features
from reference.mistakes.habits import Capped
from reference.mistakes.model import Form, Mistake, on_the_same_cases
from tests.code.helpers import CODING

SMALL = CODING._replace(functions={"linear_q": Fraction(5)})


def arguments(name, hidden_only=False):
    suite = suites.load_suite(CODING)
    cases = [case for group in grouped(suite.hidden(name)).values() for case in group]
    cases += [] if hidden_only else suite.visible(name).cases
    return [dict(zip(ALGORITHMS[name].parameters, unpack(case.call))) for case in cases]


@pytest.mark.parametrize("name", ALGORITHMS)
def test_cases_keep_to_the_published_ranges(name):
    assert len({repr(given) for given in arguments(name, hidden_only=True)}) >= 100
    right = Capped()
    for given in arguments(name):
        assert 0 <= given.get("gamma", 0) <= 0.99 or given["gamma"] == 1
        assert given.get("tol", 1) >= 1e-9 and given.get("temperature", 1) >= 0.01
        assert all(
            type(given.get(rate, 0.0)) is float and 0 <= given.get(rate, 0) <= 1
            for rate in ("alpha", "epsilon")
        )
        P = given.get("P", {})
        assert len({type(s) for s in P}) <= 1
        for outcomes in (outcomes for actions in P.values() for outcomes in actions.values()):
            assert sum(p for p, *_ in outcomes) == pytest.approx(1)
            assert all(
                type(r) is float and abs(r) <= 1000 and done == (not P[s2]) for _, s2, r, done in outcomes
            )
        assert all(given[table][s] == 0 for table in ("V", "phi") if table in given for s in P if not P[s])
        if "tol" in given:
            right.start(10_000)
            right.steps.value_iteration(P, given["gamma"], given["tol"])


def test_hidden_cases_cover_the_awkward_shapes():
    given = arguments("bellman_sweep", hidden_only=True)
    tables = [case["P"] for case in given]
    pairs = [(s, a, outcomes) for P in tables for s in P for a, outcomes in P[s].items()]
    assert {0.0, 1.0} < {case["gamma"] for case in given}
    assert {type(s) for s, _, _ in pairs} == {int, str, tuple} == {type(a) for _, a, _ in pairs}
    assert any(s == 0 and a == 0 for s, a, _ in pairs)
    assert any(s2 == s for s, _, outcomes in pairs for _, s2, _, _ in outcomes)
    assert any(len({o[1] for o in outcomes}) < len(outcomes) for _, _, outcomes in pairs)
    assert any(len({frozenset(actions) for actions in P.values() if actions}) > 1 for P in tables)
    hidden = suites.load_suite(CODING).hidden("greedy_policy")
    assert any(len(best) > 1 for case in hidden.edge for best in case.answer.entries.values())
    assert any("sheets" in case.theme for case in hidden.edge)


def test_the_seed_changes_hidden_cases_only(tmp_path, monkeypatch):
    def built(seed):
        monkeypatch.setenv("MDPGRADE_CACHE", str(tmp_path / seed))
        return suites.load_suite(SMALL._replace(seed=seed))

    first, second = built("one"), built("two")
    assert first.digest != second.digest
    assert kit_suite(SMALL, first).to_bytes() == kit_suite(SMALL, second).to_bytes()
    shared = {case.call for case in first.hidden("linear_q").ordinary} & {
        c.call for c in second.hidden("linear_q").ordinary
    }
    assert len(shared) < 10


def test_a_new_seed_reuses_the_visible_cases_and_gives_the_same_suite(tmp_path, monkeypatch):
    monkeypatch.setenv("MDPGRADE_CACHE", str(tmp_path))
    from_nothing = suites.load_suite(SMALL)
    suites.cache_path(SMALL).unlink()
    shutil.rmtree(tmp_path / "functions")
    monkeypatch.setattr("autograder.code.suite.build.build_visible", None)
    assert suites.load_suite(SMALL).digest == from_nothing.digest
    assert suites.load_suite(SMALL._replace(seed="new")).digest != from_nothing.digest


@pytest.fixture
def built(tmp_path, monkeypatch):
    """The functions whose hidden cases have been drawn, in an empty cache."""
    names, draw = [], build.build_hidden
    monkeypatch.setenv("MDPGRADE_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        build, "build_hidden", lambda *given: names.append(given[0].function.name) or draw(*given)
    )
    return names


def test_only_what_is_asked_for_is_built_and_only_once(built):
    suites.load_suite(CODING, ["linear_q"])
    both = CODING._replace(functions=dict.fromkeys(["linear_q", "softmax_probs"], Fraction(5)))
    suites.load_suite(both)
    suites.load_suite(both, ["softmax_probs"])
    assert built == ["linear_q", "softmax_probs"]


def test_a_damaged_or_outdated_cache_is_built_again(built, tmp_path, monkeypatch):
    digest = suites.load_suite(SMALL).digest
    for path in (tmp_path / "cache").rglob("*.bin"):
        path.write_bytes(path.read_bytes()[:-9])
    assert suites.load_suite(SMALL).digest == digest and len(built) == 2
    monkeypatch.setattr(suites.cache, "source_digest", lambda: "another version")
    suites.load_suite(SMALL)
    assert len(built) == 3 and [entry.name for entry in tmp_path.iterdir()] == ["cache"]


def test_a_damaged_stored_suite_is_an_error_and_not_replaced(tmp_path):
    (tmp_path / suites.STORED).write_bytes(Suite({}, "").to_bytes() + b"!")
    with pytest.raises(UsageError, match="damaged"):
        suites.load_suite(SMALL._replace(folder=tmp_path))


def test_a_suite_cannot_hold_code():
    with pytest.raises(pickle.UnpicklingError):
        unpack(pickle.dumps(print))


def test_a_form_on_the_same_cases_changes_none():
    def visible(*forms):
        function = CODING.course().function("linear_q")
        mistakes = [Mistake("off-at-times", "", "", *forms)]
        return build_visible(
            Simulator(function._replace(algorithm=function.algorithm._replace(mistakes=mistakes)))
        )[0]

    def form():
        return Form(linear_q=lambda w, f: features.linear_q(w, f) + (0.6 < features.linear_q(w, f) < 1.6))

    assert visible(on_the_same_cases(form())) == visible() != visible(form())

import pytest

from autograder.assignment import load_assignment
from autograder.audit.right import try_styles
from tests.code.helpers import entry, kept, on_style

ACTION, UPDATE = "QLearningAgent.getAction", "QLearningAgent.update"
Q_VALUE, VALUE = "ValueIterationAgent.computeQValueFromValues", "ValueIterationAgent.getValue"
DRAW = "random.choice(self.getLegalActions(s)) if util.flipCoin(self.epsilon) else "
GREEDY = "self.computeActionFromQValues(s)"
PLANNER = """
def sweep(self, mdp, discount, iterations):
    self.mdp, self.discount, self.values = mdp, discount, util.Counter()
    self.P = table(mdp)
    for _ in range(iterations):
        new = self.values.copy()
        for s in filter(mdp.getPossibleActions, mdp.getStates()):
            new[s] = max(self.computeQValueFromValues(s, a) for a in mdp.getPossibleActions(s))
        self.values = new
def ahead(self, s, a):
    steps = self.mdp.getTransitionStatesAndProbs(s, a)
    return sum(p * (self.mdp.getReward(s, a, t) + self.discount * self.values[t]) for t, p in steps)
ValueIterationAgent.__init__, ValueIterationAgent.computeQValueFromValues = sweep, ahead
"""
IN_PLACE = "in-place-when-k-steps-asked"
EARLY_REWARD = """action, _ = a, self.mdp.getTransitionStatesAndProbs(s, self.mdp.getPossibleActions(s)[0])
    return self.mdp.getReward(s, None, None) + sum(p * ("""


def check(fragment, *functions):
    return on_style("cs188", "counters", fragment, *functions)


def test_current_and_older_names_get_full_marks():
    assert [(style.score, style.points) for style in try_styles(load_assignment("cs188"))] == [(20, 20)] * 2


@pytest.mark.parametrize(
    ("method", "arguments", "body", "mistake", "percent"),
    [
        (ACTION, "s", DRAW + GREEDY, "explore-with-no-actions", 80),
        (ACTION, "s", f"None if s == 'TERMINAL_STATE' else {DRAW}{GREEDY}", "terminal-known-by-name", 80),
        (ACTION, "s", f"'' if not self.getLegalActions(s) else {DRAW}{GREEDY}", "wrong-at-terminals", 80),
        (ACTION, "s", f"None if not self.row(s) else {DRAW}None", "greedy-action-not-returned", 40),
        (
            ACTION,
            "s",
            f"None if not self.row(s) else {DRAW.replace('if ', 'if not ')}{GREEDY}",
            "epsilon-inverted",
            40,
        ),
        (
            "QLearningAgent.computeActionFromQValues",
            "s",
            "self.row(s).argMax() or ''",
            "wrong-at-terminals",
            80,
        ),
        (
            "ApproximateQAgent.getQValue",
            "s, a",
            "[0, *(self.weights[name] * x for name, x in self.features(s, a).items())][-1]",
            "last-feature-only",
            40,
        ),
    ],
)
def test_mistake_is_named_and_priced(method, arguments, body, mistake, percent):
    grade = check(f"{method} = lambda self, {arguments}: {body}", method)
    assert (grade.checks[0].mistakes, kept(grade, method)) == ((mistake,), percent)


@pytest.mark.parametrize(
    ("old", "new", "mistake", "shares"),
    [
        ("self.discount * self.values", "self.values", "discount-omitted", (40, 100)),
        ("(s, a, t)", "(s, a, (t, p))", "wrong-reward-arguments", (80, 100)),
        ("(s, a, t)", "(s, None, None)", "wrong-reward-arguments", (80, 100)),
        ("(s, a, t)", "(s, None, t)", "wrong-reward-arguments", (80, 100)),
        ("return sum(p * (self.mdp.getReward(s, a, t) + ", EARLY_REWARD, "wrong-reward-arguments", (80, 100)),
        ("self.values.copy()", "vars(self).setdefault('new', util.Counter())", IN_PLACE, (100, 40)),
        ("self.values.copy()", "self.values", IN_PLACE, (100, 40)),
        ("range(iterations)", "range(iterations + 1)", "sweep-count-off-by-one", (100, 80)),
    ],
)
def test_the_method_that_is_wrong_pays_and_the_other_does_not(old, new, mistake, shares):
    grade = check(PLANNER.replace(old, new), Q_VALUE, VALUE)
    assert entry(grade, Q_VALUE).mistakes == entry(grade, VALUE).mistakes == (mistake,)
    assert (kept(grade, Q_VALUE), kept(grade, VALUE)) == shares


@pytest.mark.parametrize(
    ("old", "new", "pays", "is_right"),
    [
        ("new[s] = max(", "new[s] = 0.3 + max(", VALUE, Q_VALUE),
        ("return sum(", "return 0.3 + sum(", Q_VALUE, VALUE),
    ],
)
def test_an_unknown_fault_in_one_method_costs_the_other_nothing(old, new, pays, is_right):
    grade = check(PLANNER.replace(old, new), Q_VALUE, VALUE)
    assert kept(grade, pays) < 50 and kept(grade, is_right) == 100


@pytest.mark.slow
def test_a_greedy_choice_that_is_random_on_a_zero_sum_pays_once():
    best = "QLearningAgent.computeActionFromQValues"
    source = f"""
        right = {best}
        def guessing(self, s):
            row = self.row(s)
            return random.choice(list(row)) if row and not sum(row.values()) else right(self, s)
        {best} = guessing
        {ACTION} = lambda self, s: None if not self.row(s) else {DRAW}{GREEDY}
    """
    grade = check(source, best, ACTION)
    assert entry(grade, ACTION).mistakes == ("zero-means-untrained",)
    assert (kept(grade, best), kept(grade, ACTION)) == (80, 100)


def test_an_unknown_fault_in_the_best_value_costs_the_update_nothing():
    best = "QLearningAgent.computeValueFromQValues"
    source = f"""
        {best} = lambda self, s: 0.9 * max(self.row(s).values(), default=0)
        def update(self, s, a, s2, r):
            target = r + self.discount * self.computeValueFromQValues(s2)
            self.held = getattr(self, "held", {{}})
            self.held[s, a] = (1 - self.alpha) * self.getQValue(s, a) + self.alpha * target
        {UPDATE} = update
        QLearningAgent.getQValue = lambda self, s, a: getattr(self, "held", {{}}).get((s, a), 0.0)
    """
    grade = check(source, best, UPDATE)
    assert kept(grade, best) < 50 and kept(grade, UPDATE) == 100


def test_a_misspelt_table_costs_only_the_update():
    grade = check("QLearningAgent.getQValue = lambda self, s, a: self.misspelt[s, a]")
    assert kept(grade, "QLearningAgent.computeValueFromQValues") == kept(grade, ACTION) == 100


def test_python_2s_names_cost_nothing():
    source = PLANNER.replace("range(iterations)", "xrange (min(iterations, sys.maxint))")
    assert kept(check(f"import sys\n{source}", VALUE), VALUE) == 100


def test_weights_that_are_overwritten_are_named():
    source = """
        def update(self, s, a, s2, r):
            error = r + self.discount * self.computeValueFromQValues(s2) - self.getQValue(s, a)
            for name, x in self.features(s, a).items():
                self.weights[name] = self.alpha * error * x
        ApproximateQAgent.update = update
    """
    assert check(source, "ApproximateQAgent.update").checks[0].mistakes == ("weights-overwritten",)


def test_a_broken_update_costs_only_its_own_marks():
    grade = check(f"{UPDATE} = lambda self, *step: self.misspelt[step]")
    assert grade.score == 16 and entry(grade, UPDATE).mistakes == ("undefined-name",)


def test_nan_is_named_and_earns_nothing():
    grade = check(f"{VALUE} = lambda self, s: float('nan')", VALUE)
    assert (grade.score, grade.checks[0].mistakes) == (0, ("not-a-number",))


def test_an_unwritten_method_is_called_that():
    check_ = check(f"{UPDATE} = lambda self, *step: util.raiseNotDefined()", UPDATE).checks[0]
    assert check_.verdict == "missing" and "not written yet" in check_.feedback


BEST, CHOICE = "QLearningAgent.computeValueFromQValues", "QLearningAgent.computeActionFromQValues"
LINEAR = """
def step(self, s, a, s2, r):
    error = r + self.discount * self.computeValueFromQValues(s2) - self.getQValue(s, a)
    for name, x in self.features(s, a).items():
        self.weights[name] += self.alpha * error * x
ApproximateQAgent.update = step
"""


@pytest.mark.parametrize(
    ("body", "mistake"),
    [
        ("max((self.table[s, a] for a in self.getLegalActions(s)), default=0)", "table-read-directly"),
        ("max(self.row(s).values(), default=None)", "wrong-at-terminals"),
        ("max(self.row(s).values())", "no-actions-crash"),
    ],
)
def test_a_slip_in_the_best_value_is_charged_there_and_not_to_the_update(body, mistake):
    grade = check(f"{BEST} = lambda self, s: {body}{LINEAR}", BEST, "ApproximateQAgent.update")
    assert entry(grade, BEST).mistakes == (mistake,)
    assert (kept(grade, BEST), kept(grade, "ApproximateQAgent.update")) == (80, 100)


def test_the_table_may_be_read_where_no_agent_with_features_is_written():
    source = f"""
        {BEST} = lambda self, s: max((self.table[s, a] for a in self.getLegalActions(s)), default=0)
        ApproximateQAgent.getQValue = lambda self, s, a: util.raiseNotDefined()
    """
    assert kept(check(source, BEST), BEST) == 100


@pytest.mark.parametrize(("line", "percent"), [("", 100), ("modern: bool = True", 0)])
def test_python_2s_behaviour_is_only_for_files_that_it_could_read(line, percent):
    source = f"""
        def choose(self, s):
            best = action = None
            for a in self.row(s).keys()[:]:
                if self.getQValue(s, a) > best:
                    best, action = self.getQValue(s, a), a
            return action
        {CHOICE} = choose
        {line}
    """
    assert kept(check(source, CHOICE), CHOICE) == percent


def test_exploiting_from_the_table_is_charged_to_get_action():
    source = f"""
        def act(self, s):
            row = util.Counter({{a: self.table[s, a] for a in self.getLegalActions(s)}})
            return None if not row else {DRAW}row.argMax()
        {ACTION} = act
    """
    grade = check(source, CHOICE, ACTION)
    assert entry(grade, ACTION).mistakes == ("table-read-directly",)
    assert (kept(grade, CHOICE), kept(grade, ACTION)) == (100, 80)


def test_a_loop_over_the_weights_misses_a_new_feature():
    step = """
        def step(self, s, a, s2, r):
            error = r + self.discount * self.computeValueFromQValues(s2) - self.getQValue(s, a)
            for name in self.weights:
                self.weights[name] += self.alpha * error * self.features(s, a)[name]
        ApproximateQAgent.update = step
        ApproximateQAgent.getQValue = lambda self, s, a: self.weights * self.features(s, a)
    """
    grade = check(step, "ApproximateQAgent.update")
    assert (grade.checks[0].mistakes, kept(grade, "ApproximateQAgent.update")) == (
        ("new-features-ignored",),
        80,
    )


def test_a_mistake_in_the_look_ahead_alone_is_named_alone():
    source = f"{Q_VALUE} = lambda self, s, a: ours.q_value(self.P, self.values, s, a, 1)"
    grade = check(source, Q_VALUE, VALUE)
    assert entry(grade, Q_VALUE).mistakes == ("discount-omitted",)
    assert (kept(grade, Q_VALUE), kept(grade, VALUE)) == (40, 100)


def test_a_reward_for_the_state_alone_keeps_most_marks():
    new = """rows = [mdp.getTransitionStatesAndProbs(s, a) for a in self.P[s]]
            ahead = max(sum(p * self.values[t] for t, p in row) for row in rows)
            new[s] = mdp.getReward(s, None, None) + discount * ahead  # max("""
    grade = check(PLANNER.replace("new[s] = max(", new), VALUE)
    assert entry(grade, VALUE).mistakes == ("wrong-reward-arguments", "reward-outside-the-maximum")
    assert kept(grade, VALUE) == 64


def test_q_values_that_sum_to_zero_still_have_a_best_action():
    method = "ValueIterationAgent.computeActionFromValues"
    source = f"""
        def best(self, s):
            row = util.Counter({{a: self.computeQValueFromValues(s, a) for a in self.P[s]}})
            return row.argMax() if row.totalCount() else next(iter(row), None)
        {method} = best
    """
    grade = check(source, method)
    assert (entry(grade, method).mistakes, kept(grade, method)) == (("zero-means-untrained",), 80)


def test_maxint_may_be_imported_from_sys():
    source = "from sys import maxint" + PLANNER.replace("range(iterations)", "range(min(iterations, maxint))")
    assert kept(check(source, VALUE), VALUE) == 100


@pytest.mark.parametrize(
    ("tried", "mistakes", "percent"),
    [
        ("self.getLegalActions(s)", ("actions-of-the-wrong-state",), 80),
        ("[a]", ("max-over-same-action",), 40),
        ("self.getLegalActions(s2) if self.getQValue(s2, a) is not None", (), 100),
    ],
)
def test_the_next_value_must_come_from_the_next_states_actions(tried, mistakes, percent):
    step = f"""
        def step(self, s, a, s2, r):
            best = max([self.getQValue(s2, b) for b in {tried}], default=0)
            error = r + self.discount * best - self.getQValue(s, a)
            for name, x in self.features(s, a).items():
                self.weights[name] += self.alpha * error * x
        ApproximateQAgent.update = step
    """
    grade = check(step, "ApproximateQAgent.update")
    assert (grade.checks[0].mistakes, kept(grade, "ApproximateQAgent.update")) == (mistakes, percent)


@pytest.mark.parametrize("test", ["== ()", "== []"])
def test_no_actions_may_be_gridworlds_tuple_or_pacmans_list(test):
    body = f"None if self.getLegalActions(s) {test} else max(self.getLegalActions(s), key=self.row(s).get)"
    assert kept(check(f"{CHOICE} = lambda self, s: {body}", CHOICE), CHOICE) == 100


def test_comparing_with_is_is_not_called_reading_the_table():
    source = f"""
        def best(self, s):
            top = self.computeValueFromQValues(s)
            tied = [a for a in self.getLegalActions(s) if self.getQValue(s, a) is top]
            return tied[0] if self.getLegalActions(s) else None
        {CHOICE} = best
    """
    assert entry(check(source, CHOICE), CHOICE).mistakes == ("fails-when-inherited",)


@pytest.mark.parametrize(
    ("future", "mistakes"),
    [
        ("self.epsilon * self.computeValueFromQValues(s2)", ("epsilon-as-discount",)),
        ("self.discount * self.getQValue(s2, self.getAction(s2))", ()),
    ],
)
def test_an_update_must_not_use_epsilon(future, mistakes):
    source = f"""
        def step(self, s, a, s2, r):
            self.table[s, a] += self.alpha * (r + {future} - self.table[s, a])
        {UPDATE} = step
    """
    grade = check(source, UPDATE)
    assert entry(grade, UPDATE).mistakes == mistakes and 0 < kept(grade, UPDATE) <= 80


def test_a_look_ahead_to_rewards_alone_is_written():
    source = f"{Q_VALUE} = lambda self, s, a: sum(p * r for p, _, r, _ in self.P[s][a])"
    grade = check(source, Q_VALUE, VALUE)
    assert entry(grade, Q_VALUE).mistakes == ("future-omitted",) and kept(grade, Q_VALUE) == 40


def test_a_look_ahead_on_a_table_of_its_own_is_charged_once():
    method = "ValueIterationAgent.computeActionFromValues"
    source = PLANNER.replace("sum(p * (self.mdp", "sum((self.mdp").replace(
        "+ self.discount", "+ p * self.discount"
    )
    source = source.replace("self.values[t]", "self.old[t]").replace(
        "self.values = new", "self.values = self.old = new"
    )
    source = source.replace("self.P = table(mdp)", "self.P, self.old = table(mdp), self.values")
    best = "max(self.P[s], key=lambda a: self.computeQValueFromValues(s, a), default=None)"
    source += f"{method} = lambda self, s: {best}"
    grade = check(source, Q_VALUE, VALUE, method)
    assert [kept(grade, name) for name in (Q_VALUE, VALUE, method)] == [40, 100, 100]


def test_taking_the_first_state_for_the_terminal_is_a_slip():
    source = PLANNER.replace("filter(mdp.getPossibleActions, mdp.getStates())", "mdp.getStates()[1:]")
    assert 50 < kept(check(source, VALUE), VALUE) < 100

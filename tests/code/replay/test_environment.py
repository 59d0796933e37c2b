from collections import defaultdict
from types import SimpleNamespace

import numpy as np
import pytest

from autograder.code.replay.conventions import NEW, OLD, step_values
from autograder.code.replay.dealing import visited, with_defaults
from autograder.code.replay.environment import cleared, environment, hands, recorded, table_in
from autograder.code.replay.world import EpisodeOver, NoSuchAction, TooManySteps, World, steps_of, unfinished

MOVES = [
    {0: [(1, 1.0, False)], 1: [(0, 2.0, False), (1, 3.0, False)]},
    {0: [(0, 4.0, True)], 1: [(0, 5.0, False)]},
]
WORLD = World(MOVES, [(0, 3, "truncated"), (1, 2, "terminated")])


def test_the_grader_gets_the_same_steps_from_the_actions_alone():
    env, seen = environment(WORLD), []
    env.reset(seed=1)
    for actions in ([1, np.int64(1), 1], [0]):
        env.reset()
        seen += [env.step(a)[:4] for a in actions]
    steps = steps_of(WORLD, recorded(env, None)[0])
    assert seen == [(0, 2, False, False), (1, 3, False, False), (0, 5, False, True), (0, 4, True, False)]
    assert [(step.s2, step.r, step.terminated, step.truncated) for step in steps] == seen
    assert not unfinished(WORLD, steps)
    assert "1 of the 2 episodes" in unfinished(WORLD, steps[:3])
    assert "left episode 1 after step 2" in unfinished(WORLD, steps[:2])


@pytest.mark.parametrize("record", [None, "x", "ĀĀĀ", "ā|ā|ā", "Ă"])
def test_a_record_that_cannot_be_played_has_no_steps(record):
    assert steps_of(WORLD, record) is None


def test_a_step_limit_is_the_students_to_keep():
    env = environment(World(MOVES, [(0, 1, "unflagged")]))
    env.reset()
    with pytest.raises(NoSuchAction):
        env.step(2)
    assert env.step(0)[2:4] == (False, False)
    with pytest.raises(TooManySteps):
        env.step(0)


def test_spare_episodes_change_no_value_and_must_all_be_played():
    env = environment(World([*MOVES, MOVES[0]], [(1, 1, "terminated")], terminal=2), spare_episodes=1)
    env.reset(), env.step(0)
    with pytest.raises(EpisodeOver):
        env.step(0)
    assert "played 1 fewer" in str(recorded(env, {}))
    assert (env.reset()[0], env.step(1)[:3]) == (2, (2, 0, True))
    assert recorded(env, {})[0] == "Ā"


@pytest.mark.parametrize(
    ("body", "values"),
    [
        ("s = env.reset(); s2, r, done, _ = env.step(choose(s))", OLD),
        ("s, _ = env.reset(); s2, r, a, b, _ = env.step(0)", NEW),
        ("s = env.reset()[0]; out = env.step(0); return out[1]", NEW),
        ("first = env.reset(); s = first[0]; s2, r, done, *_ = env.step(s)", NEW),
        ("s = env.reset(); s2, r, done = env.step(s)[:3]", OLD),
        ("return helper(env)", OLD),
    ],
)
def test_the_step_convention_is_read_from_the_code(body, values):
    names = {}
    exec(f"def helper(env): s2, r, done, _ = env.step(0)\ndef learn(env): {body}", names)
    assert step_values(names["learn"]) == values


def test_tables_keyed_by_labels_or_pairs_come_back_by_number():
    env = environment(WORLD, states=hands)
    assert env.reset()[0] == hands(0)
    assert recorded(env, {hands(1): [1, 2]})[1] == {1: [1, 2]}
    assert recorded(env, defaultdict(float, {(hands(1), 0): 7}))[1] == {1: {0: 7}}


def test_an_agents_table_is_found_by_its_shape_and_then_its_name():
    env = environment(WORLD)
    agent = SimpleNamespace(R=np.ones((2, 2)), q_counts=np.ones(2), Q_table=np.ones((2, 2)))
    cleared(table_in(agent, env))
    assert not agent.Q_table.any() and agent.R.all()
    assert table_in(SimpleNamespace(values=[[1, 2], [3, 4]]), env) == [[1, 2], [3, 4]]
    with pytest.raises(LookupError):
        table_in(SimpleNamespace(), env)


def test_a_fallback_for_the_other_convention_does_not_decide_it():
    def play(env):
        try:
            _, _, _, _ = env.step(0)
        except ValueError:
            _, _, _, _, _ = env.step(0)

    assert step_values(play) == OLD


@pytest.mark.parametrize(("seeds", "is_noted"), [((0, 0), True), ((0, 1), False), ((0, None), False)])
def test_one_seed_for_every_episode_is_noted(seeds, is_noted):
    env = environment(WORLD, seeds_matter=True)
    env.reset(seed=0)  # Seeding once before the episodes is right.
    for seed, actions in zip(seeds, ([1, 1, 1], [0]), strict=True):
        env.reset(seed=seed)
        for a in actions:
            env.step(a)
    assert ("same-seed-each-episode" in str(recorded(env, None))) == is_noted


def test_a_defaultdict_may_leave_out_what_equals_its_default():
    hand = [("s", 1, 0.0), ("t", 0, 0.0)]
    for Q in (
        defaultdict(lambda: [0, 0], {"s": [9, 2]}),
        defaultdict(float, {("s", 1): 2}),
        defaultdict(float, {"s": [9, 2]}),
    ):
        assert visited(Q, [hand]) == {"s": {1: 2}, "t": {0: 0}}
    assert visited({"s": [9, 2]}, [hand]) == {"s": {1: 2}}
    assert with_defaults(defaultdict(float, {"s": 2}), [hand]) == {"s": 2, "t": 0}


def test_a_table_may_have_numpys_numbers_for_keys_where_states_are_tuples():
    env = environment(World(MOVES, [(0, 3, "terminated")], 1), states=hands, any_first_values=True)
    Q = {np.int64(0): [5.0, 5.0]}
    env.reset()
    assert Q == {0: [0.0, 0.0]}

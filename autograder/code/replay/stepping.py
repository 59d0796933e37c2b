"""Driving an agent that is told of each step, as RL-Glue does. This runs in the student's process."""

from contextlib import suppress
from typing import Any

from autograder.code.calling.demands import TIED_RUNS, never_varies
from autograder.code.calling.noting import noted

__all__ = ["breaking_ties", "run", "tell"]


def run(agent: Any, env: Any, episodes: int) -> None:
    """At a step limit RL-Glue starts the next episode with no agent_end."""
    for _ in range(episodes):
        action, over = agent.agent_start(env.reset()[0]), False
        while not over:
            state, reward, terminated, truncated, _ = env.step(action)
            action = agent.agent_end(reward) if terminated else agent.agent_step(reward, state)
            over = terminated or truncated


def tell(agent: Any, episodes: Any) -> None:
    """Prediction does not depend on the actions that the agent answers with."""
    for episode in episodes:
        agent.agent_start(episode[0][0])
        for _, _, r, s2, done in episode:
            if done:
                agent.agent_end(r)
            else:
                agent.agent_step(r, s2)


def breaking_ties(result: Any, Agent: Any, agent_info: Any) -> Any:
    """For a course that asks for a draw among ties. With no reward, every action stays tied."""
    with suppress(Exception):
        agent = Agent()
        agent.agent_init(agent_info | {"epsilon": 0.0, "planning_steps": 0})
        agent.agent_start(0)
        if agent_info["num_actions"] > 1 and never_varies(lambda: agent.agent_step(0.0, 0)):
            message = f"With every action tied and no exploring, it chose the same one {TIED_RUNS} times."
            return noted(result, "ties-not-random", message)
    return result

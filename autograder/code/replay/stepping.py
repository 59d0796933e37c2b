"""Driving an agent that is told of each step, as RL-Glue does. This runs in the student's process."""

from typing import Any

__all__ = ["run", "tell"]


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

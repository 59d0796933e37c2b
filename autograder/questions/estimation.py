"""Exercises that average over episodes: a learned model, and direct evaluation."""

from collections.abc import Sequence
from dataclasses import replace

from autograder.documents.content import Block, Items, Text
from autograder.questions.planning import transition_list
from autograder.questions.whiteboard import Worked, factor, lines, name
from autograder.written import answers
from autograder.written.answers import Definitions, Own, exact_tex, label_text
from reference import estimation
from reference.types import Action, Episode, Number, State, Table, Transition

MODEL_MISTAKES = ("wrong-normaliser", "final-transition-dropped")


def count_line(samples: Episode, s: State, a: Action, s2: State) -> str:
    tries = [step for step in samples if step[:2] == (s, a)]
    hits = sum(step[3] == s2 for step in tries)
    p = sum(p for p, end, _, _ in estimation.estimate_outcomes(samples, s, a) if end == s2)
    sides = dict.fromkeys([rf"\frac{{{hits}}}{{{len(tries)}}}", exact_tex(p)])
    return " = ".join([rf"\hat T({name(s)}, {name(a)}, {name(s2)})", *sides])


def mean_line(symbol: str, values: Sequence[Number]) -> str:
    total = " + ".join([exact_tex(values[0]), *map(factor, values[1:])])
    mean = exact_tex(estimation.mean(values))
    return rf"{symbol} = \frac{{{total}}}{{{len(values)}}} = {mean}" if values[1:] else f"{symbol} = {mean}"


def learned_model(episodes: Sequence[Episode], places: int = 2, states: Sequence[State] = ()) -> Worked:
    """Fields T and R, each a list of the observed transitions."""
    samples = estimation.observed_steps(episodes)

    def listed(steps: Definitions, quantity: str) -> answers.TransitionsAnswer:
        P: Table = {step[3]: {} for step in samples} | dict(steps.estimate_model(episodes))
        answer = transition_list(
            dict(sorted(P.items(), key=lambda item: label_text(item[0]))), quantity, states
        ).answer
        assert isinstance(answer, answers.TransitionsAnswer)
        return answer

    def field(quantity: str, mistakes: Sequence[str]) -> answers.WrittenAnswer:
        return replace(
            listed(estimation, quantity),
            places=places,
            rule=lambda steps, _: listed(steps, quantity).entries,
            mistakes=mistakes,
        )

    edges = dict.fromkeys((s, a, s2) for s, a, _, s2, _ in samples if s in states or not states)
    rewards = {edge: [r for s, a, r, s2, _ in samples if (s, a, s2) == edge] for edge in edges}
    working: list[Block] = [
        "A probability is the share of that state and action's samples, and a reward is their mean.",
        lines(count_line(samples, *edge) for edge in edges),
        lines(mean_line(rf"\hat R({', '.join(map(name, edge))})", rewards[edge]) for edge in edges),
    ]
    fields = {"T": field("probability", MODEL_MISTAKES), "R": field("reward", ["last-reward-wins"])}
    return Worked(answers.Fields(fields), working)


def direct_values(
    episodes: Sequence[Episode], gamma: Number, first_visit: bool = False, places: int = 2
) -> Worked:
    """The mean return from each state that a step starts from."""
    V = estimation.direct_evaluation(episodes, gamma, first_visit)
    visits = [
        visit for episode in episodes for visit in estimation.visit_returns(episode, gamma, first_visit)
    ]
    states = sorted(V, key=lambda s: (isinstance(s, int), s if isinstance(s, int) else label_text(s)))
    answer = answers.TableAnswer.of(
        {s: V[s] for s in states},
        places=places,
        rule=lambda steps, own: steps.direct_evaluation(
            [_as_kept(episode, gamma, own) for episode in episodes], gamma, first_visit
        ),
        mistakes=(
            "immediate-reward-as-return",
            "whole-episode-return",
            "visit-rule-swapped",
            "discount-omitted",
        ),
    )
    means = (mean_line(rf"\hat V({name(s)})", [G for state, G in visits if state == s]) for s in states)
    working: list[Block] = [
        r"Work back from the end of each episode: a step's return is $G = r + \gamma G'$, where $G'$ is the "
        "next step's.",
        Items([_returns(i, episode, gamma) for i, episode in enumerate(episodes, 1)]),
        f"Average the returns of {'the first visit in each episode' if first_visit else 'every visit'}.",
        lines(means),
    ]
    return Worked(answer, working)


def _as_kept(episode: Episode, gamma: Number, own: Own) -> Episode:
    """With each reward moved by the rounding of its return."""
    steps: list[Transition] = []
    later: Number = 0
    for s, a, r, s2, done in reversed(episode):
        G = own.kept(r + gamma * later)
        steps.append((s, a, G - gamma * later, s2, done))
        later = G
    return steps[::-1]


def _returns(number: int, episode: Episode, gamma: Number) -> Text:
    returns = estimation.visit_returns(episode, gamma, first_visit=False)
    return f"Episode {number}: " + ", ".join(f"$G({name(s)}) = {exact_tex(G)}$" for s, G in returns)

"""Parts 2.a.ii and 2.g: learning from samples, with a model and without."""

from functools import cache
from typing import Any

from autograder.authoring.written import CodeAnswer, FunctionCase, Part, Prose, Random
from reference.estimation import estimate_model

Sample = tuple[int, str, int]

BACKUP_OR_SAMPLE = Part(
    "2.a.ii",
    [
        "In Adam's rule, how does $Q_{k+1}(s, a)$ depend on $Q_k(s, a)$? Compare that with Q-learning's "
        r"$Q_{k+1}(s, a) = (1 - \alpha)\,Q_k(s, a) + \alpha \cdot \text{sample}$."
    ],
    prose=Prose(
        [
            "It does not, directly: the old entry is overwritten by a value made from the successors' "
            "entries. Adam can afford that because he takes the full expectation under a model. Q-learning "
            r"sees one noisy sample at a time, so it keeps a share $1 - \alpha$ of the old entry, to average "
            r"over many. In a deterministic world, Adam's rule is Q-learning with $\alpha = 1$."
        ],
        [
            "Adam's new value does not use the old entry.",
            "Q-learning blends the old entry with a sample.",
            "The reason: a model gives the exact expectation, while samples must be averaged.",
        ],
    ),
    points=3,
)

SOURCE = """def estimate_transitions(samples):
    from collections import Counter

    tries = Counter((s, a) for s, a, _ in samples)
    return {(s, a, s2): n / tries[s, a] for (s, a, s2), n in Counter(samples).items()}
"""
DOC = """Estimate T from samples, a list of (s, a, s2) tuples. Return {(s, a, s2): probability}.

A triple that was never seen may be left out or given 0, also where (s, a) was never tried."""


def call(samples: list[Sample], about: str) -> FunctionCase:
    P = estimate_model([[(s, a, 0, s2, False) for s, a, s2 in samples]])
    T = {(s, a, s2): p for s in P for a in P[s] for p, s2, _, _ in P[s][a]}

    def accepts(found: Any) -> bool:
        return isinstance(found, dict) and all(
            abs(found.get(k, 0) - T.get(k, 0)) < 1e-6 for k in {*T, *found}
        )

    return FunctionCase((samples,), accepts, about)


@cache
def calls() -> list[FunctionCase]:
    random = Random("estimate_transitions")

    def sample() -> Sample:
        s = random.integer(0, 4)
        return s, random.choice(["up", "down", "down", "left"]), max(0, s + random.integer(-2, 1))

    return [
        call([sample() for _ in range(n)], f"{n} samples" if n > 1 else "1 sample")
        for n in (1, 4, 12, 40, 600)
    ]


ESTIMATE = Part(
    "2.g.i",
    [
        "Cody would use Adam's rule without knowing $T$, by estimating it from many observed transitions "
        "$(s, a, s')$. Give the steps as a function `estimate_transitions(samples)` in `solution.py`. It "
        "returns `{(s, a, s2): probability}`, and may leave out whatever was never seen."
    ],
    CodeAnswer("estimate_transitions", ["samples"], DOC, SOURCE, calls),
    [
        "Count how often each $(s, a, s')$ occurs, and divide by how often $(s, a)$ was tried. A pair that "
        "was never tried has no estimate."
    ],
    points=5,
)

MODEL_ERROR = Part(
    "2.g.ii",
    [
        "Cody estimates $T$ from finitely many observed transitions, and then runs Adam's rule on his "
        "estimate. What can go wrong?"
    ],
    prose=Prose(
        [
            "The updates converge to the Q-values of the estimated MDP, not of the true one. A pair that was "
            "seldom tried has poor probabilities or none, and a rare outcome may be missing altogether. Each "
            "backup builds on the last, so these errors spread and add up, and the max prefers the actions "
            "that are overestimated. The greedy policy can then be poor, and further sweeps cannot repair "
            "it: only more samples can."
        ],
        [
            "The estimate is inexact, above all for rare or unseen transitions.",
            "Repeated backups spread and compound that error.",
            "So the Q-values converge to wrong numbers, and the policy may be suboptimal.",
        ],
    ),
    points=5,
)

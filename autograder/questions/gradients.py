"""Exercises that update weights or preferences."""

from collections.abc import Callable, Mapping, Sequence

from autograder.questions.whiteboard import RIGHT_STEPS, Worked, discounted, factor, lines, name, require_free
from autograder.written import answers
from autograder.written.answers import Definitions, Own, exact_tex
from reference import estimation, features, gradients
from reference.exploration import softmax_probs
from reference.multistep import td_delta
from reference.types import Episode, Features, Number, QValues, State, Values

KEPT_PLACES = 36  # Of an irrational number. A key shows so long a fraction as a decimal.


def feature_update(
    w: Features,
    f: Features,
    r: Number,
    next_features: Sequence[Features],
    done: bool,
    alpha: Number,
    gamma: Number,
    places: int = 2,
    source: Callable[[Own], Number] | None = None,
) -> Worked:
    """The TD error, as `difference`, and each new weight. `source` finds the error that follows from the
    student's own work in other parts."""
    require_free(["difference"], w, "weight")
    error = features.td_error(w, f, r, next_features, done, gamma)
    now = features.linear_q(w, f)
    future = 0 if done else max((features.linear_q(w, each) for each in next_features), default=0)

    def rule(steps: Definitions, own: Own) -> Values:
        rounding = gamma * (own.kept(future) - future) + own.kept(-now) + now
        found = steps.td_error(w, f, r, next_features, done, gamma) + rounding
        weights = steps.linear_q_update(w, f, r, next_features, done, alpha, gamma)
        if own.this["difference"] != found:
            weights = w | {i: steps.weight_step(w[i], f[i], own.this["difference"], alpha) for i in f}
        return {"difference": source(own) if source and found == error else found, **weights}

    new = features.linear_q_update(w, f, r, next_features, done, alpha, gamma)
    target = exact_tex(r) if done else discounted(r, future, gamma)
    working = [rf"\text{{difference}} = [{target}] - {factor(now)} = {exact_tex(error)}"]
    for i in w:
        step = r" \cdot ".join(map(factor, (alpha, error, f.get(i, 0))))
        working.append(rf"{name(i)} \leftarrow {exact_tex(w[i])} + {step} = {exact_tex(new[i])}")
    mistakes = (
        "feature-factor-missing",
        "td-error-recomputed-in-loop",
        "next-state-features",
        "update-sign-flipped",
        "reward-discounted",
        "discount-omitted",
    )
    answer = answers.TableAnswer.of(
        {"difference": error, **new}, places=places, rule=rule, mistakes=mistakes, printed=w
    )
    return Worked(answer, [lines(working)])


def _step_names(samples: Episode) -> dict[str, str]:
    return {f"step{t}": f"Step {t}" for t in range(1, len(samples) + 1)}


def linear_td_updates(
    w: Features, x: Mapping[State, Features], samples: Episode, alpha: Number, gamma: Number, places: int = 2
) -> Worked:
    """A row for each sample: `delta`, and the weights after it."""
    require_free(["delta"], w, "weight")

    def rows(steps: Definitions, own: QValues) -> QValues:
        found, now = {}, dict(w)
        for row, (s, _, r, s2, done) in zip(_step_names(samples), samples):
            here, there = x[s], x.get(s2, {})
            delta = steps(td_delta)(
                features.linear_q(now, here), r, features.linear_q(now, there), done, gamma
            )
            new = steps(gradients.linear_td_update)(now, here, r, there, done, alpha, gamma)
            theirs = own.get(row, {})
            if theirs.get("delta", delta) != delta:
                new = {i: steps.weight_step(now[i], here.get(i, 0), theirs["delta"], alpha) for i in w}
            found[row] = {"delta": delta, **new}
            now = {i: theirs.get(i, new[i]) for i in w}
        return found

    key, working, now = rows(RIGHT_STEPS, {}), [], w
    for t, (new, (s, _, r, s2, done)) in enumerate(zip(key.values(), samples), 1):
        target = exact_tex(r) if done else discounted(r, features.linear_q(now, x[s2]), gamma)
        working.append(
            rf"\delta_{{{t}}} = [{target}] - {factor(features.linear_q(now, x[s]))} = "
            f"{exact_tex(new['delta'])}"
        )
        for i in w:
            change = r" \cdot ".join(map(factor, (alpha, new["delta"], x[s].get(i, 0))))
            working.append(rf"{name(i)} \leftarrow {exact_tex(now[i])} + {change} = {exact_tex(new[i])}")
        now = new
    mistakes = (
        "gradient-through-target", "feature-factor-missing", "next-state-features",
        "td-error-recomputed-in-loop", "reward-discounted", "discount-omitted",
    )  # fmt: skip
    headings = _step_names(samples) | {"delta": r"$\delta$"}
    answer = answers.TableAnswer(
        key, places, lambda steps, own: rows(steps, own.this), mistakes, dict.fromkeys(key, w), "", headings
    )
    return Worked(answer, [lines(working)])


def reinforce_updates(
    theta: QValues, episode: Episode, alpha: Number, gamma: Number, places: int = 2
) -> Worked:
    """A row for each step: its return `G`, and the new preferences of its state."""
    require_free(["G"], {a for row in theta.values() for a in row}, "action")
    names = list(_step_names(episode))

    def rows(steps: Definitions, own: QValues) -> QValues:
        found, now = {}, dict(theta)
        for t, (s, a, *_) in enumerate(episode):
            G, theirs = steps.discounted_return(episode, t, gamma), own.get(names[t], {})
            weight = steps(gradients.step_weight)(episode, t, gamma) + gamma**t * (theirs.get("G", G) - G)
            new = steps(gradients.reinforce_update)(now[s], a, weight, alpha)
            found[names[t]] = {"G": G} | {b: round(new[b], KEPT_PLACES) for b in new}
            now[s] = {b: theirs.get(b, found[names[t]][b]) for b in new}
        return found

    key, working, now = rows(RIGHT_STEPS, {}), [], dict(theta)
    for t, (s, a, *_) in enumerate(episode):
        pi, G = softmax_probs(now[s], 1), estimation.discounted_return(episode, t, gamma)
        for b, old in now[s].items():
            slope = f"({int(b == a)} - {exact_tex(round(pi[b], KEPT_PLACES))})"
            change = rf"{exact_tex(alpha)} \cdot {factor(gamma)}^{{{t}}} \cdot {factor(G)} \cdot {slope}"
            working.append(
                rf"\theta({name(s)}, "
                rf"{name(b)}) \leftarrow {exact_tex(old)} + {change} = {exact_tex(key[names[t]][b])}"
            )
        now[s] = {b: key[names[t]][b] for b in now[s]}
    mistakes = (
        "step-discount-wrong",
        "only-taken-action-moves",
        "other-actions-gradient-wrong",
        "gradient-without-log",
        "softmax-recomputed-in-loop",
        "update-sign-flipped",
        "immediate-reward-as-return",
        "whole-episode-return",
    )
    headings = _step_names(episode) | {"G": "$G$"}
    answer = answers.TableAnswer(
        key, places, lambda steps, own: rows(steps, own.this), mistakes, headings=headings
    )
    rule = (
        r"Each action $b$ of the step's state moves by $\alpha \gamma^t G_t\,([b = a_t] - \pi(b \mid s_t))$."
    )
    return Worked(answer, [rule, lines(working)])

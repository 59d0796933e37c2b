"""How strongly a name, a docstring or a default suggests each meaning. A lower cost is stronger."""

import ast
import re

from autograder.solution.uses import Clues

BY_NAME, BY_DOCSTRING, BY_DEFAULT, UNHINTED = 0, 1, 2, 4

_NEXT = r"(next|new|nxt|following)_?{0}|{0}_?(next|new|prime|p|2|1|_|tp1|dash)"
NAMES = {
    "discount": r"gamma|γ|g|gam|disc.*",
    "step_size": r"alpha|α|lr|eta|(learning|learn)_?rate|step_?size|step|rate",
    "epsilon": r"(start_|initial_|max_)?(eps|epsilon)(_start|_0|0|_init.*)?|ε|ϵ|explor.*",
    "tolerance": r".*tol.*|theta|θ|thresh.*|eps|epsilon|delta|precision|.*_diff.*|.*_change",
    "temperature": r"temp.*|tau|τ|t",
    "inverse_temperature": r"beta|β|inv.*temp.*",
    "sweeps": r"k|n|h|(n|num|max)?_?(iter|iters|iterations|it|sweeps|steps)|horizon",
    "cap": r"max_?(it|iter|iters|iterations?|sweeps|rounds)|(n|num)_?iter.*|limit",
    "reward": r"r|rew|reward|payoff|r_?(t|1|next|tp1)",
    "done": r"done|d|term|terminal|terminated|is_(done|terminal)|ended",
    "first_visit": r"first.*",
    "state": r"s|st|s0|s_t|state|obs|observation|x|(cur|current|old|prev).*|state_(index|idx|id)",
    "action": r"a|a0|a_t|act|action|arm|u|(arm|action)_(index|idx|id)"
    r"|(chosen|taken|best|optimal)_(arm|action)",
    "next_state": _NEXT.format("(s|state|obs|x)") + "|ns|sn|successor|succ",
    "next_action": _NEXT.format("(a|action|act)") + "|na",
    "state_count": r"(n|num|number_of|nb)_?(s|x|states?|obs)|states?_(n|count|size|dim)|s|n",
    "action_count": r"(n|num|number_of|nb)_?(a|u|actions?|arms|controls)|actions?_(n|count|size|dim)|a|k",
    "feature_count": r"(n|num)_?(features|weights)|d|dim",
    "states": r"s|states|(all|get|get_all)_?states|state_(space|list)",
    "actions": r"a|.*actions.*|action_(space|list|fn)|actlist|moves",
    "terminals": r".*terminal.*|.*(end|goal|absorbing).*|done",
    "start": r"init|start.*|initial.*|get_?start.*",
    "transitions": r"p|t|pr|.*trans.*|.*prob.*|.*succ.*|.*dynamics|model|mdp|env|outcomes|.*next_states",
    "rewards": r"r|c|g|.*reward.*|.*payoff.*|.*cost.*",
    "values": r"v|u|j|v_?\w{1,4}|.*values?|value_.*|.*utilit.*|phi|potential.*|vals",
    "q_table": r"q|q[1a]|q_.*|.*_q|qtable|qvalues|.*action_values|table",
    "row": r"q|q_.*|qs|qvals|.*means|.*values|row|pref.*|logits|scores|estimates|h|x",
    "policy": r"pi|π|mu|pol|.*policy.*|pi_.*",
    "weights": r"w|θ|theta|.*weights?|params",
    "features": r"x|f|phi|x_?(s|t)|phi_?(s|sa|t)|feats?|features?|.*_features|.*_vector|feat.*",
    "next_features": _NEXT.format("(x|phi|f|feats|features)s?") + "|next_.*",
    "episodes": r".*episodes|trajectories|trajs|rollouts|data|runs|batch",
    "episode": r"episode|ep|traj.*|rollout|transitions|experiences?|history|samples|steps|log|buffer",
    "trace_decay": r"lam.*|λ|lmbda|lmb.*|trace_decay",
    "window": r"n|n_?steps?|k",
    "horizon": r"h|horizon|t|n_?steps|num_steps",
    "confidence": r"c|explor.*|confidence",
    "weighted": r"weighted",
    "counts": r"n|.*counts?|visits|pulls|n_.*",
    "total_count": r"t|total.*|time|time_?step|step|round",
    "episode_count": r"(n|num|nb|number_of|total|max|n_training)?_?episodes?|n_?eps|n",
    "max_steps": r"max_?(steps?|t|len.*|.*_steps|steps_.*)|t_max|horizon|.*_limit",
    "planning_steps": r".*plan.*|n|k|dyna",
    "steps": r"(n|num)?_?(steps|pulls|rounds)|t|horizon",
    "pull": r"pull.*|bandit|reward_fn|sample.*",
    "other_q_table": r"q_?(2|b)|.*other.*",
    "target_policy": r"pi|target.*|.*target",
    "behaviour_policy": r"b|mu|behavio.*",
    "preferences": r"theta|θ|h|pref.*|logits",
    "generator": r"rng|rand.*|np_random|generator|prng|gen",
    "quiet": r"verbose|debug|seed|render|log.*|print.*|show.*|plot.*|progress|quiet|name",
}
WORDS = {
    "discount": r"discount",
    "step_size": r"learning rate|step.?size",
    "epsilon": r"explor|random action",
    "tolerance": r"toleran|threshold|converge|stop",
    "temperature": r"temperature",
    "inverse_temperature": r"inverse.? temperature|precision",
    "sweeps": r"number of (sweeps|iterations)",
    "cap": r"at most|maximum number|cap",
    "reward": r"reward",
    "done": r"episode (has )?end|terminal",
    "first_visit": r"first.visit",
    "state": r"^\W*(the )?(current )?state",
    "action": r"^\W*(the )?action",
    "next_state": r"next state|successor",
    "next_action": r"next action",
    "state_count": r"number of states",
    "action_count": r"number of (actions|arms)",
    "feature_count": r"number of features",
    "states": r"(list|set|tuple) of (all )?(the )?states",
    "actions": r"(list|set|tuple) of (all )?(the )?actions|actions available",
    "terminals": r"terminal",
    "start": r"start",
    "transitions": r"transition|probabilit|outcome",
    "rewards": r"reward|cost",
    "values": r"value",
    "q_table": r"q-?(table|value)|action.value",
    "row": r"each action|action.values",
    "policy": r"policy",
    "weights": r"weight",
    "features": r"feature",
    "next_features": r"next",
    "episodes": r"episodes|trajectories",
    "episode": r"list of \(|one episode",
    "trace_decay": r"lambda|trace.decay|decay of the trace",
    "window": r"n.step",
    "horizon": r"horizon",
    "confidence": r"confidence|explor",
    "weighted": r"weighted",
    "counts": r"count|times",
    "total_count": r"total|time step",
    "episode_count": r"number of episodes",
    "max_steps": r"steps (per|in) |at most",
    "planning_steps": r"planning",
    "steps": r"number of (steps|pulls)",
    "pull": r"pull",
    "other_q_table": r"other|second",
    "target_policy": r"target",
    "behaviour_policy": r"behavio",
    "preferences": r"preference",
    "generator": r"generator|random ?state",
    "quiet": r"\bprint|\bseed",
}
_FIELDS = {
    "done": r"d|done|term.*|is_.*|end.*|.*_done",
    "s2": NAMES["next_state"] + "|t|j|y|nxt|next|dest.*|to",
    "r": r"r|rew.*|cost|payoff|gain|profit",
    "p": r"p|pr|prob.*|.*_prob.*|chance|weight",
    "a": r"a|a_?[0t]|u|act.*|arm|move|choice|control",
    "s": r"s|s_?[0t]|state|obs|observation|x|i",
}
# What an index along each axis, or its size, may be called.
AXIS_NAMES = {
    "t": r"t|T|[nNB]|k|m|.*(step|sample|time|episode|batch).*",
    "i": r"[idD]|.*(feat|dim).*",
    "s": r"[sS]\d?|[ijn]|n_?[sS]|.*state.*",
    "a": r"[auA]|[kK]|n_?[aA]|.*(action|arm).*",
    "h": r"[hH]|t|T|horizon",
    "o": r"[oOzZ]|n_?[oO]|.*obs.*",
}


def axes_named(name: str) -> set[str]:
    word = re.sub(r"\W|(?<=[ +])1$", "", name)
    return {axis for axis, names in AXIS_NAMES.items() if re.fullmatch(names, word)}


def snake(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", "_", name).lower().strip("_") + "_" * name.endswith("_")


def is_plural_name(name: str) -> bool:
    return bool(re.search(r"[^su]s(_|$)", name)) and not re.search(r"(^|_)(eps|bias|obs|pos)(_|$)", name)


def default_number(clues: Clues) -> float | None:
    try:
        value = ast.literal_eval(clues.default or ast.Constant(None))
    except (ValueError, TypeError):
        return None
    return value if isinstance(value, int | float) else None


def _has_telling_name(clues: Clues) -> bool:
    """What is called `done` is no next state, though its description mentions one."""
    return snake(clues.name) in NAMES


def hint(meaning: str, clues: Clues) -> int:
    names, words = NAMES[meaning], WORDS[meaning]
    in_words = bool(re.search(words, clues.described, re.I) or re.search(words, clues.introduced, re.I))
    if re.fullmatch(names, snake(clues.name)):
        if in_words or not clues.described.strip():
            return BY_NAME
        is_called_otherwise = meaning == "step_size" and re.search(WORDS["discount"], clues.described, re.I)
        return UNHINTED if is_called_otherwise else BY_NAME if len(clues.name) > 1 else BY_DOCSTRING
    if in_words and not _has_telling_name(clues):
        return BY_DOCSTRING
    value = default_number(clues)
    usual = {"discount": (0.8, 1), "tolerance": (0, 0.01), "step_size": (0.01, 0.5), "epsilon": (0.01, 0.5)}
    low, high = usual.get(meaning, (1, 0))
    return BY_DEFAULT if isinstance(value, float) and low <= value <= high else UNHINTED


def column_of(name: str) -> str:
    """The field of which a name such as `rewards` holds several."""
    return field_of(name.removesuffix("s").removesuffix("_list")) if len(name) > 2 else ""


def field_of(name: str) -> str:
    return next((field for field, names in _FIELDS.items() if re.fullmatch(names, snake(name))), "")

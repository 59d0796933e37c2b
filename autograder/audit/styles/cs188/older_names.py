"""The older method names, plain dicts, a -9999 sentinel and random ties. This one file serves as both."""

# ruff: noqa: F403, F405
from featureExtractors import *
from game import *
from learningAgents import ReinforcementAgent


def best_of(actions, score):
    best, ties = -9999, [None]
    for action in actions:
        value = score(action)
        if value > best:
            best, ties = value, [action]
        elif value == best:
            ties.append(action)
    return (best if actions else 0.0), random.choice(ties)


class ValueIterationAgent:
    def __init__(self, mdp, discount=0.9, iterations=100):
        self.world, self.gamma, self.V = mdp, discount, {}
        for _ in range(iterations):
            self.V = {s: self.best(s)[0] for s in mdp.getStates() if not mdp.isTerminal(s)}

    def best(self, s):
        return best_of(self.world.getPossibleActions(s), lambda a: self.getQValue(s, a))

    def getValue(self, s):
        return self.V.get(s, 0)

    def getQValue(self, s, a):
        total = 0
        for s2, p in self.world.getTransitionStatesAndProbs(s, a):
            total += p * self.world.getReward(s, a, s2) + p * self.gamma * self.getValue(s2)
        return total

    def getPolicy(self, s):
        return self.best(s)[1]


class QLearningAgent(ReinforcementAgent):
    def __init__(self, **args):
        super().__init__(**args)
        self.seen = {}

    def getQValue(self, s, a):
        return self.seen.get(s, {}).get(a, 0.0)

    def getValue(self, s):
        return best_of(self.getLegalActions(s), lambda a: self.getQValue(s, a))[0]

    def getPolicy(self, s):
        return best_of(self.getLegalActions(s), lambda a: self.getQValue(s, a))[1]

    def getAction(self, s):
        if random.random() >= self.epsilon:
            return self.getPolicy(s)
        return random.choice(self.getLegalActions(s) or [None])

    def update(self, s, a, s2, r):
        sample = r + self.discountRate * self.getValue(s2)
        self.seen.setdefault(s, {})[a] = (1 - self.alpha) * self.getQValue(s, a) + self.alpha * sample


class ApproximateQAgent(QLearningAgent):
    def __init__(self, extractor="IdentityExtractor", **args):
        super().__init__(**args)
        self.features, self.weights = util.lookup(extractor, globals())().getFeatures, {}

    def getQValue(self, s, a):
        return sum(self.weights.get(name, 0) * x for name, x in self.features(s, a).items())

    def update(self, s, a, s2, r):
        error = r + self.discountRate * self.getValue(s2) - self.getQValue(s, a)
        moved = {
            name: self.weights.get(name, 0) + self.alpha * error * x
            for name, x in self.features(s, a).items()
        }
        self.weights = {**self.weights, **moved}

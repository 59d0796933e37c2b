"""The course's Counter for every table. This one file serves as both of the two."""

import random

import util
from learningAgents import ReinforcementAgent, ValueEstimationAgent


def scored(actions, score):
    return util.Counter({action: score(action) for action in actions})


class ValueIterationAgent(ValueEstimationAgent):
    def __init__(self, mdp, discount=0.9, iterations=100):
        self.mdp, self.discount, self.values = mdp, discount, util.Counter()
        for _ in range(iterations):
            rows = {state: self.row(state) for state in mdp.getStates()}
            self.values = util.Counter({state: row[row.argMax()] for state, row in rows.items()})

    def row(self, state):
        return scored(self.mdp.getPossibleActions(state), lambda a: self.computeQValueFromValues(state, a))

    def getValue(self, state):
        return self.values[state]

    def computeQValueFromValues(self, state, action):
        chances = util.Counter(self.mdp.getTransitionStatesAndProbs(state, action))
        worth = scored(
            chances, lambda s2: self.mdp.getReward(state, action, s2) + self.discount * self.values[s2]
        )
        return chances * worth

    def computeActionFromValues(self, state):
        return self.row(state).argMax()


class QLearningAgent(ReinforcementAgent):
    def __init__(self, **args):
        ReinforcementAgent.__init__(self, **args)
        self.table = util.Counter()

    def row(self, state):
        return scored(self.getLegalActions(state), lambda a: self.getQValue(state, a))

    def getQValue(self, state, action):
        return self.table[state, action]

    def computeValueFromQValues(self, state):
        return max(self.row(state).values(), default=0.0)

    def computeActionFromQValues(self, state):
        return self.row(state).argMax()

    def getAction(self, state):
        legal = self.getLegalActions(state)
        return random.choice(legal) if legal and util.flipCoin(self.epsilon) else self.row(state).argMax()

    def error(self, state, action, nextState, reward):
        return (
            reward + self.discount * self.computeValueFromQValues(nextState) - self.getQValue(state, action)
        )

    def update(self, state, action, nextState, reward):
        self.table[state, action] += self.alpha * self.error(state, action, nextState, reward)


class ApproximateQAgent(QLearningAgent):
    def __init__(self, extractor="IdentityExtractor", **args):
        QLearningAgent.__init__(self, **args)
        self.featExtractor, self.weights = util.lookup(extractor, globals())(), util.Counter()

    def getWeights(self):
        return self.weights

    def getQValue(self, state, action):
        return self.weights * self.featExtractor.getFeatures(state, action)

    def update(self, state, action, nextState, reward):
        step = self.alpha * self.error(state, action, nextState, reward)
        for name, value in self.featExtractor.getFeatures(state, action).items():
            self.weights[name] += step * value

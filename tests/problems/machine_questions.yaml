id: machine
intro: A machine earns $4 a day, but *wears* out.
problem: ../../examples/problems/machine.yaml
questions:
  - {ask: value_iteration, k: 3, points: 3}
  - {ask: greedy_policy, k: 2}
  - {ask: optimal_values, label: V}
  - ask: optimal_q
  - ask: optimal_actions
  - ask: policy_value
    policy: run
  - ask: policy_iteration
    policy: {good: sell, worn: run}
  - ask: td
    alpha: 1/2
    values: {good: 2 in 1..4}
    samples: &samples
      - good, run, worn
      - worn, service, good
      - good, run, worn
      - worn, run, broken
      - good, run, good
      - good, sell, sold
  - {ask: q_learning, alpha: 0.5, samples: *samples, q: {worn: {run: 1, service: -1}}}
  - {ask: sarsa, alpha: 0.5, samples: *samples}
  - {ask: direct_evaluation, samples: *samples}
  - {ask: learned_model, samples: *samples}
  - ask: feature_update
    alpha: 0.1
    weights: {bias: 1, age: -2}
    features: {bias: 1, age: 3}
    reward: 2
    next_features:
      run: {bias: 1, age: 4}
      service: {bias: 1}
  - ask: prose
    text: Why does a smaller discount favour selling?
    answer: Selling pays at once, and running pays later.
    rubric: [Says that later rewards count for less.]

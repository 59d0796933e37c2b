# Right throughout, and spelt differently from the key.
racing/1.1: |
  Where the agent goes next depends only on its current state and action.
racing/1.6: Policy Evaluation and Policy Improvement
racing/1.7: V*(s) = max_a Q*(s, a)
racing/1.8: [G, C, B, D, A, E, F]

racing/2.1:
  - T(0, Move, 2) = 1/3
  - T(0, Move, 3) = 1/3
  - T(0, Move, 4) = 1/3
  - 2, Move, 4, 0.33
  - 2, Move, 5, 0.33
  - 2, Move, Done, 0.33
  - 3, Move, 5, 1/3
  - 3, Move, Done, 1/3
  - 3, Move, Done, 1/3
  - 4, Move, Done, 1
  - 5, Move, Done, 1
  - 0, Stop, Done, 1
  - 2, Stop, Done, 1
  - 3, Stop, Done, 1
  - 4, Stop, Done, 1
  - 5, Stop, Done, 1
racing/2.2: |
  2 stop done 2
  3 stop done 3
  4 stop done 4
  5 stop done 5
racing/2.3:
  V0: [0, 0, 0, 0, 0]
  V1: [0, 2, 3, 4, 5]
  V2: [(2 + 3 + 4)/3, 3, 3, 4, 5]
  V3: [3 1/3, 3, 3, 4, 5]
  V4: 3,33; 3; 3; 4; 5
racing/2.4: {0: move, 2: move, 3: stop, 4: stop, 5: stop}
racing/2.5:
  V: [0.1 × 3, 2, 3, 4, 5]
  policy: M S S S S
racing/2.6:
  V: 5 5 5 5 5 5
  policy: M M M M M S

# The second evaluation starts from the first one's values.
racing/3.1:
  V0_pi0: 0 0 0 0 0
  V1_pi0: 0 2 0 4 0
  V2_pi0: 2 2 0 4 0
  V3_pi0: 2 2 0 4 0
  pi1: M S S S S
  V0_pi1: 2 2 0 4 0
  V1_pi1: 2 2 3 4 5
  V2_pi1: 3 2 3 4 5
  V3_pi1: 3 2 3 4 5
  pi2: M M S S S

racing/4.3:
  answer: Yes
  reasoning: It ends when the policy stays the same, and that policy has just been evaluated.
racing/4.4: yes

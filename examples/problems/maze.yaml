# The 4x3 world of Russell and Norvig. Try: mdpgrade solve examples/problems/maze.yaml
format: 1
title: The 4x3 world
gamma: 1
grid: |
  .  .  .  +1
  .  #  .  -1
  S  .  .  .
noise: 0.2
living_reward: -0.04

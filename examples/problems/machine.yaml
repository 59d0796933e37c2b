# A machine that wears out. Ranges such as "4 in 3..6" give each variant its own numbers.
format: 1
title: When to service a machine
gamma: 0.9 in 0.5..0.9
numbers:
  wear: 0.3 in 0.2..0.6
  output: 4 in 3..6
transitions:
  # state, action, next_state, probability, reward
  - good, run, good, 1 - wear, output
  - good, run, worn, wear, output
  - good, sell, sold, 1, 10 in 6..12
  - worn, run, worn, 1/2, 2
  - worn, run, broken, 1/2, -6
  - worn, service, good, 1, -3 in -5..-1
terminal: [broken, sold]

# A stored file of format 1, with every key. Never edit it: each later release must read it the same way.
format: 1
title: "Homework 3: planning & learning"
seed: "00112233445566778899aabbccddeeff"
interface: coding
functions:
  q_value: 2.5
  linear_q:
sheets:
  racing:
    parts:
      "2.1": 3
      "2.3":
      "4.3": 2
    numbers:
      prize: 2
      low_gamma: 0.2
  samples:
problems:
  - id: commute
    problem: problems/commute.csv
    gamma: 1/2
    questions:
      - {ask: optimal_values, points: 4}
  - id: maze
    title: A small maze
    problem:
      gamma: 0.9 in 0.5..0.9
      noise: 0.2
      grid: |
        .  .  +10
        S  #  -10
    questions:
      - {ask: value_iteration, k: 3, points: 3}
      - {ask: prose, text: "Why?", label: why}
variant: spring
tolerance: 1.0e-5
visibility:
  hidden_checks: after_due_date
  written_answers: hidden
limits:
  time_factor: 2
  memory_mb: 600
  deadline_seconds: 1140
rules:
  late: {percent_per_day: 12.5, grace_minutes: 15, most_percent: 50}
  submissions: {most: 5, per_hours: 24}

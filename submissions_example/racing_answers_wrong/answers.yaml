racing/1.6: policy evaluation, exploration
racing/1.7: sum_a Q(s, a)

# Swept in place from the far end, so V1 is already V*. The later rows follow from it.
racing/2.3:
  V0: 0 0 0 0 0
  V1: 10/3 3 3 4 5
  V2: 10/3 3 3 4 5
  V3: 10/3 3 3 4 5
  V4: 10/3 3 3 4 5
racing/2.4: M M S S S

# One cell cannot be read, which costs only that cell.
racing/2.5:
  V: [three tenths, 2, 3, 4, 5]
  policy: M S S S S

# Greedy on V*, but the car never stops.
racing/2.6:
  V: 5 5 5 5 5 5
  policy: M M M M M M

racing/4.3: No
racing/5.1: yes

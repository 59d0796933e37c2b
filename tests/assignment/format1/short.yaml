# A stored file of format 1, in its shortest spellings. Never edit it.
seed: 00112233445566778899
functions: [linear_q, q_value]
sheets:
  racing: {parts: [2.3, 2.1]}
per_student: yes

"""The student's process. It holds no answers, and imports little, since every submission starts one."""

"""How much of its credit an answer earns, and why. This holds the key, so it never enters the student kit."""

"""Views of a grade: Gradescope's results.json, and the terminal."""

# Needs only Python 3.10 or later. PYTHON picks the interpreter.
PYTHON ?= python3
BIN := .venv/bin
MARKS := not slow

.PHONY: demo test test-all docs bench mutants platforms

demo: .venv/installed
	$(BIN)/mdpgrade grade submissions_example/reward_discounted --only q_value,bellman_sweep,linear_q

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/python -m compileall -q autograder reference
	$(BIN)/pytest -q -n auto --dist loadfile --no-loadscope-reorder -m "$(MARKS)"

test-all:
	$(MAKE) test MARKS=

docs: .venv/installed
	$(BIN)/python docs/generate.py

bench: .venv/installed-bench
	$(BIN)/python -m benchmarks $(PARTS)

mutants: .venv/installed
	$(BIN)/python -m benchmarks.mutants

platforms:
	.ci/platforms

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@

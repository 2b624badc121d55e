# Each target makes the virtual environment that it needs. PYTHON picks the interpreter.
# .python-version names the latest for which numba-cuda is built.
PYTHON ?= python$(file < .python-version)
BIN := .venv/bin

.PHONY: run test test-huge test-install lint stubs

run: .venv/has-peer
	$(BIN)/python -m bench tour

test: .venv/has-test
	$(BIN)/pytest --numprocesses auto --quiet -m 'not huge and not install'

test-huge: .venv/has-test
	$(BIN)/pytest --quiet -m huge

test-install: .venv/has-test
	$(BIN)/pytest --numprocesses auto --quiet -m install

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

stubs: .venv/has-test
	$(BIN)/python -m tests.stubs

.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

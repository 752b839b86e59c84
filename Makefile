PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint sample bench qualify test-old-r

demo: .venv/installed
	$(BIN)/parity demo

test: .venv/installed
	$(BIN)/parity setup
	$(BIN)/python -m pytest -n 2 --dist loadfile

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

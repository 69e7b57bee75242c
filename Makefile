PYTHON ?= python3
BIN := .venv/bin

.PHONY: tables test lint

tables: .venv/installed
	$(BIN)/astragal build tables/paper.toml --out tables

test: .venv/installed
	$(BIN)/python -m pytest -q -n auto

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@

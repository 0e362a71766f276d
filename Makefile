PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench

run: .venv/.product
	@mkdir -p out
	$(BIN)/skirmish shot scenarios/rulebook.yaml gunman minion-b --seed 1 --svg out/ruling.svg

test: .venv/.tools
	$(BIN)/python -m pytest -q

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict

bench: .venv/.product
	$(BIN)/python -m bench

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e .
	@touch $@

.venv/.tools: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[dev]'
	@touch $@ .venv/.product

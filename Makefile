PYTHON ?= python3
BIN := .venv/bin

.PHONY: run serve test lint lint-page bench

run: .venv/.product
	@mkdir -p out
	$(BIN)/skirmish shot scenarios/rulebook.yaml gunman minion-b --seed 1 --svg out/ruling.svg

serve: .venv/.web
	$(BIN)/skirmish serve

test: .venv/.tools
	$(BIN)/python -m pytest -q

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict

# Needs Node.js, which nothing else does.
lint-page: node_modules/.installed
	npm run --silent lint

bench: .venv/.bench
	$(BIN)/python -m bench

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e .
	@touch $@

.venv/.web: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[web]'
	@touch $@ .venv/.product

.venv/.bench: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[bench]'
	@touch $@ .venv/.product .venv/.web

.venv/.tools: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[dev]'
	@touch $@ .venv/.product .venv/.web

node_modules/.installed: package.json
	npm install --no-package-lock --no-audit --no-fund
	@touch $@

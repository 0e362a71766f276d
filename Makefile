PYTHON ?= python3
BIN := .venv/bin
# Or each process that a test starts would compile the whole package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run serve test test-page lint lint-page docs bench

run: .venv/.product
	@mkdir -p out
	$(BIN)/skirmish shot scenarios/rulebook.yaml gunman minion-b --seed 1 --svg out/ruling.svg

serve: .venv/.web
	$(BIN)/skirmish serve

test: .venv/.tools
	$(BIN)/python -m pytest -q -n auto --dist worksteal

# Needs Chromium. They wait on the page, so there are more at once than there are cores.
test-page: .venv/.tools
	$(BIN)/python -m pytest -q -n 4 --dist worksteal -m browser

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict

# Needs Node.js, which nothing else does.
lint-page: node_modules/.installed
	npm run --silent lint

# The screenshots need Chromium.
docs: .venv/.tools
	$(BIN)/python -m manual.pictures
	$(BIN)/python -m manual.mistakes

bench: .venv/.bench
	$(BIN)/python -m bench

# A failed attempt leaves nothing behind, and an environment made by an older Python is made again.
NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))'
.PHONY: python
python:
	@$(BIN)/python $(NEW_ENOUGH) 2>/dev/null || { \
		$(PYTHON) $(NEW_ENOUGH) || { \
			echo "skirmish needs Python 3.11 or later, and $(PYTHON) is $$($(PYTHON) --version 2>&1)."; \
			echo "Name a newer one, as in: make $(MAKECMDGOALS) PYTHON=python3.12"; exit 1; }; \
		$(PYTHON) -m venv --clear .venv || { rm -rf .venv; exit 1; }; }

.venv/.product: pyproject.toml | python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e .
	@touch $@

.venv/.web: pyproject.toml | python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[web]'
	@touch $@ .venv/.product

.venv/.bench: pyproject.toml | python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[bench]'
	@# It asks for an older numpy than ours, and works with ours.
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps extremitypathfinder==2.7.2
	@touch $@ .venv/.product .venv/.web

.venv/.tools: pyproject.toml | python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[dev]'
	@touch $@ .venv/.product .venv/.web

node_modules/.installed: package.json
	npm install --no-package-lock --no-audit --no-fund
	@touch $@

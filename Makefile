PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: table3 test lint install

table3: $(INSTALLED)
	$(BIN)/python -m experiments.run +exp=table3

test: $(INSTALLED)
	$(BIN)/python -m pytest -n 2 --dist loadfile

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(INSTALLED)

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

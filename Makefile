PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: table3 test lint install models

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

# Rebuild the shipped heads: make models DATA_DIR=DIR
models: $(INSTALLED)
	$(BIN)/python -m experiments.run +exp=rec/shipped "data_dir=$(DATA_DIR)" output_dir=outputs/locator
	$(BIN)/python -m experiments.export outputs/locator/cells/best_photo/0/model.ckpt deixis/models/locator.safetensors
	$(BIN)/python -m experiments.run +exp=caption/coco cells=best "data_dir=$(DATA_DIR)" output_dir=outputs/describer
	$(BIN)/python -m experiments.export outputs/describer/cells/best/0/model.ckpt deixis/models/describer.safetensors

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

# Each target sets up what it needs, inside this folder.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements.lock

.PHONY: demo test lint docs bench lock

demo: .venv/.installed
	$(BIN)/tilecurate triage examples/shipping --diff

test: lint
	sh tests/tools/install.sh
	$(BIN)/pytest --numprocesses auto

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The command reference, the list of checks and the JSON schemas.
docs: .venv/.installed-dev
	$(BIN)/python docs/generate.py

bench: .venv/.installed-dev
	$(BIN)/python benchmarks/speed.py

lock:
	uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate pyproject.toml -o requirements.lock

.venv/.installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	touch $@

.venv/.installed-dev: .venv/.installed
	$(PIP) --editable '.[dev]'
	touch $@

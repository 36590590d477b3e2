# Each target sets up what it needs in .venv. It takes Python 3.11 or newer, and nothing else.
PYTHON ?= python3
VENV ?= .venv
MISSION ?= rover
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet
# The tests run side by side, so each keeps to one thread.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -q

.PHONY: fly test test-slow lint docs

fly: $(VENV)/has-alight
	$(BIN)/alight fly $(MISSION)

test: $(VENV)/has-test
	$(PYTEST) -n auto --maxprocesses 8 -m "not slow"

test-slow: $(VENV)/has-peers
	$(PYTEST) -m slow --durations=10

lint: $(VENV)/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

docs: $(VENV)/has-alight
	$(BIN)/python -m alight.configs.reference > docs/settings.md
	$(BIN)/python -m alight.mission.diagram > docs/state-machine.md

$(VENV)/has-pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "alight needs Python 3.11 or newer. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --disable-pip-version-check "pip>=25.1"
	@touch $@

$(VENV)/has-alight: $(VENV)/has-pip pyproject.toml
	$(INSTALL) --editable .
	@touch $@

$(VENV)/has-test: $(VENV)/has-pip pyproject.toml
	$(INSTALL) --editable ".[bebop,cluster,mavlink]" --group test
	@touch $@ $(VENV)/has-alight

$(VENV)/has-lint $(VENV)/has-peers: $(VENV)/has-%: $(VENV)/has-test
	$(INSTALL) --group $*
	@touch $@

PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
HOT_SOURCE := $(wildcard simulation/actr/*.py simulation/games/*.py simulation/players/*.py)

.PHONY: run install test test-compiled lint

run: install
	$(BIN)/hexlab demo

install: .venv/compiled

test: .venv/installed-test
	@sh .ci/get-chromium $(BIN)/python
	$(BIN)/pytest

# The simulation's tests again on the mypyc build, and the test that both paths play alike.
test-compiled: .venv/installed-test .venv/compiled
	$(BIN)/python -c 'from simulation import compiled; assert compiled.is_compiled()'
	$(BIN)/pytest tests/actr tests/players

lint: .venv/installed-lint .ci/node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	.ci/node_modules/.bin/eslint --config .ci/eslint.config.js static
	.ci/node_modules/.bin/tsc --project .ci/tsconfig.json

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Hexlab needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(PIP) -e .
	@touch $@

.venv/compiled: .venv/installed setup.py simulation/compiled.py $(HOT_SOURCE)
	@echo "Compiling the simulation, which takes about a minute"
	$(PIP) mypy setuptools
	$(BIN)/python setup.py --quiet build_ext --build-lib . || echo "Hexlab will run uncompiled"
	@touch $@

.venv/installed-%: .venv/installed
	$(PIP) -e '.[$*]'
	@touch $@

.ci/node_modules: .ci/package.json
	cd .ci && npm install --no-package-lock --no-audit --no-fund --loglevel=error
	@touch $@

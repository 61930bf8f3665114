PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run install test lint

run: install
	$(BIN)/hexlab demo

install: .venv/installed

test: .venv/installed-test
	@sh .ci/get-chromium $(BIN)/python
	$(BIN)/pytest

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

.venv/installed-%: .venv/installed
	$(PIP) -e '.[$*]'
	@touch $@

.ci/node_modules: .ci/package.json
	cd .ci && npm install --no-package-lock --no-audit --no-fund --loglevel=error
	@touch $@

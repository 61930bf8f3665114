PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
# More processes than two cores would suggest, since tests that play in real time mostly wait.
PYTEST := $(BIN)/pytest --numprocesses=3 --dist=loadfile
HOT_SOURCE := $(wildcard simulation/actr/*.py simulation/games/*.py simulation/players/*.py simulation/players/*/*.py)

.PHONY: run install test test-compiled test-postgresql test-install test-tools lint

run: install
	$(BIN)/hexlab demo

install: .venv/compiled

# The plain source, whether or not there is a build.
test: test-tools
	HEXLAB_UNCOMPILED=1 $(PYTEST)

# The simulation's tests again on the mypyc build, and the test that both paths play alike.
test-compiled: test-tools .venv/compiled
	$(BIN)/python -c 'from simulation import compiled; assert compiled.is_compiled()'
	$(PYTEST) tests/actr tests/games tests/players

# What is stored, assigned, paid and queued, and several hosts behind nginx.
test-postgresql: test-tools
	bash .ci/with-postgresql $(PYTEST) tests/store tests/study tests/deploy tests/console \
		tests/replay/test_models.py tests/replay/test_verify.py

test-install: test-tools .venv/installed-lint
	bash .ci/check-install

test-tools: .venv/installed-test
	@sh .ci/get-chromium $(BIN)/python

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
	$(PIP) -e . 'setuptools>=77'
	@touch $@

.venv/compiled: .venv/installed setup.py simulation/compiled.py $(HOT_SOURCE)
	@echo "Compiling the simulation, which takes about a minute"
	$(PIP) mypy
	$(BIN)/python setup.py --quiet build_ext --build-lib . || echo "Hexlab will run uncompiled"
	@touch $@

.venv/installed-%: .venv/installed
	$(PIP) -e '.[$*]'
	@touch $@

.ci/node_modules: .ci/package.json
	cd .ci && npm install --no-package-lock --no-audit --no-fund --loglevel=error
	@touch $@

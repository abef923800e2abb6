PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --constraint constraints.txt --editable
# One thread a process, since the test processes already fill the cores.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 \
	--dist loadfile --no-loadscope-reorder

.PHONY: install demo test test-browser test-processes test-faults lint openapi

install: .venv/installed

demo: .venv/installed
	$(BIN)/overread demo $(ARGS)

test: .venv/installed-test
	$(PYTEST) -m "not browser and not processes" $(ARGS)

test-browser: .venv/installed-test
	$(PYTEST) -m browser $(ARGS)

test-processes: .venv/installed-test
	$(PYTEST) -m "processes and not browser and not faults" $(ARGS)

test-faults: .venv/installed-test
	$(PYTEST) --numprocesses 3 --dist loadgroup tests/faults $(ARGS)

lint: .venv/installed-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	home=$$(mktemp -d) && trap 'rm -r "$$home"' EXIT && \
		OVERREAD_HOME=$$home DATABASE_URL= $(BIN)/overread makemigrations --check --dry-run

openapi: .venv/installed
	$(BIN)/overread spectacular --file docs/openapi.yaml

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 14) or sys.exit("Overread needs Python 3.11, 3.12 or 3.13. Name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) .
	@touch $@

.venv/installed-test: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[test]'
	@touch $@ .venv/installed

.venv/installed-lint: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[test,lint]'
	@touch $@ .venv/installed-test .venv/installed

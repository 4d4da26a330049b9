# Each target sets up .venv by itself, and again when pyproject.toml or constraints.txt changes.

PYTHON ?= $(shell python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo python3 || echo python3.11)
BIN := .venv/bin
EXTRAS_run := postgres
EXTRAS_dev := postgres,dev

.PHONY: run test lint

run: .venv/ready-run
	@$(BIN)/dramadie

test: .venv/ready-dev
	$(BIN)/pytest -n auto

lint: .venv/ready-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

.venv/ready-run .venv/ready-dev: .venv/ready-%: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Drama Die's packages in .venv" >&2
	@$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[$(EXTRAS_$*)]' >&2
	@touch $@

$(BIN)/pip:
	@$(PYTHON) -m venv .venv

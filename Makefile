# The first interpreter that works and that DGL has wheels for. Override with `make PYTHON=...`.
PYTHON ?= $(shell for p in python3 python3.12 python3.11 python3.10; do \
	$$p -c 'import sys; sys.exit(not (3, 10) <= sys.version_info < (3, 13))' 2>/dev/null && echo $$p && break; done)
BIN := .venv/bin

.PHONY: demo setup test test-slow lint format bench gpu-check

# The first run downloads en-amr's backbone, which is 1 GB.
demo: .venv/installed-models
	$(BIN)/g2t decode en-ud data/example.sr.conllu
	$(BIN)/g2t decode en-amr data/example.amr
	$(BIN)/g2t decode en-kg data/products.csv

setup: .venv/installed

test: setup
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile -m "not slow"

test-slow: setup
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 -m slow

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

format: setup
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

bench: setup .venv-peers/installed
	$(BIN)/python -m benchmarks.speed

# It uses the active environment, as .venv may have torch's CPU build.
gpu-check:
	python3 -c 'from graph2text.core.devices import choose_device; choose_device("cuda")'
	python3 -m pytest tests/test_cuda.py tests/test_model.py tests/test_tree_model.py -k cuda
	python3 -m benchmarks.gpu

.venv-peers/installed: benchmarks/speed/peers.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/pip install --requirement $<
	touch $@

.venv/installed-models: pyproject.toml constraints.txt data/models/pyproject.toml
	@test -n "$(PYTHON)" || { echo "graph2text needs Python 3.10, 3.11 or 3.12: make PYTHON=/path/to/python"; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable . --editable data/models
	touch $@

.venv/installed: .venv/installed-models
	$(BIN)/pip install --constraint constraints.txt --editable ".[dev]"
	touch $@

PYTHON ?= python3
BIN := .venv/bin

.PHONY: mutants check test lint proofs gallery learners docs

check: .venv/ready
	$(BIN)/cmm-props check

PROFILE ?= quick

test: .venv/ready-dev
	$(BIN)/pytest -n auto --dist worksteal --cmm-profile $(PROFILE)

lint: .venv/ready-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Lean is 3.7 GB, so it is fetched only here, and only when none is on the PATH.
LEAN_ENV ?= .lean
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))

proofs: .venv/ready $(if $(shell command -v lean),,$(LEAN_ENV)/bin/lean)
	PATH="$$PATH:$(abspath $(LEAN_ENV))/bin" $(BIN)/pytest tests/lean/lean_*.py

$(LEAN_ENV)/bin/lean:
	$(if $(CONDA),,$(error put lean on the PATH, or install micromamba so that it can be fetched))
	$(CONDA) create --yes --prefix "$(abspath $(LEAN_ENV))" --override-channels \
		--channel conda-forge 'lean4>=4.33'

# The learners get an environment of their own. They train on the CPU. Where pip's default torch is
# a CUDA build of several GB, set TORCH to the arguments that PyTorch gives for its CPU build.
TORCH ?= torch==2.13.0

learners: .learners/ready
	.learners/bin/pytest examples/learners

.learners/ready: pyproject.toml
	$(PYTHON) -m venv .learners
	.learners/bin/python -m pip install --quiet $(TORCH)
	.learners/bin/python -m pip install --quiet --editable . 'causal-learn==0.1.4.8'
	touch $@

gallery: .venv/ready
	$(BIN)/python scripts/gallery.py

# GROW=N records the corpus again, and tries N further draws of each claim on the survivors.
mutants: .venv/ready
	$(BIN)/python scripts/mutation $(if $(GROW),--grow $(GROW))
	$(BIN)/python scripts/mutation/engine.py

docs: .venv/ready
	$(BIN)/python scripts/reference.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/ready: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/ready-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/ready

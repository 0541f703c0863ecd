# Every target installs what it needs into $(VENV). To use an environment that is already
# set up instead: make BIN=/path/to/env/bin TARGET
PYTHON ?= python3
VENV ?= .venv
BIN ?= $(VENV)/bin
ifeq ($(BIN),$(VENV)/bin)
PRODUCT = $(VENV)/.product
TOOLS = $(VENV)/.tools
endif

.PHONY: demo test lint types validate profiles

demo: $(PRODUCT)
	$(BIN)/jetplan compare scenarios/cameras.yaml

test: $(TOOLS)
	$(BIN)/pytest

lint: $(TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# The repository's root is the package, so mypy sees it through a link with the package's name.
types: $(TOOLS)
	mkdir -p .mypy_cache/src && ln -sfn ../.. .mypy_cache/src/jetplan
	cd .mypy_cache/src && $(abspath $(BIN))/mypy --config-file ../../pyproject.toml --cache-dir .. -p jetplan

$(VENV)/.product: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.tools: $(VENV)/.product
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

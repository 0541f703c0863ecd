# Each target installs what it needs into $(VENV). To use an environment that you have set up
# yourself instead: make BIN=/path/to/env/bin TARGET
PYTHON ?= python3
VENV ?= .venv
BIN ?= $(VENV)/bin
# What `make test` installs. CI adds test-nvidia and test-torch, without which a few of the runner's tests skip.
EXTRAS ?= test
SCRIPTS = $(wildcard benchmarks/*.py docs/tools/*.py validation/*.py validation/*/*.py)
MYPY = cd .mypy_cache/src && "$(abspath $(BIN))/mypy" --config-file ../../pyproject.toml --cache-dir ..
COG = $(BIN)/cog -P -n utf-8 -I docs/tools:validation -p 'from tables import *'
GENERATED = README.md docs/reference/*.md

ifeq ($(BIN),$(VENV)/bin)
PRODUCT = $(VENV)/.product
TESTING = $(VENV)/.extras-$(EXTRAS)
TOOLS = $(VENV)/.extras-dev
DOCS = $(VENV)/.extras-docs
endif

.PHONY: demo test test-oldest lint types docs pages examples validate profiles schema

demo: $(PRODUCT)  ## Compare the sharing modes for eight cameras on an Orin NX
	$(BIN)/jetplan compare scenarios/cameras.yaml || [ $$? -eq 1 ]  # 1: an slo was missed

test: $(TESTING)
	$(BIN)/pytest

test-oldest: $(TOOLS)  ## Run the tests on Python 3.10, with the lowest declared version of each dependency
	$(BIN)/uv venv --clear --python 3.10 .venv-oldest
	$(BIN)/uv pip install --python .venv-oldest --resolution lowest-direct --editable '.[test]'
	.venv-oldest/bin/pytest

lint: $(TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache

# The repository's root is the package, so mypy sees it through a link with the package's name.
types: $(TOOLS)
	mkdir -p .mypy_cache/src && ln -sfn ../.. .mypy_cache/src/jetplan
	$(MYPY) -p jetplan
	export MYPYPATH=../../benchmarks:../../validation:../../validation/gpu:../../validation/jetson:../../validation/networks; \
		$(MYPY) --explicit-package-bases $(addprefix ../../,$(SCRIPTS))

docs: $(DOCS)  ## Build the manual into build/docs. Fails on a broken link or a stale generated table
	$(COG) --check --diff --verbosity=1 $(GENERATED) || { echo 'Run `make pages`.'; exit 1; }
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env --conf-dir docs/tools . build/docs

pages: $(DOCS)  ## Rewrite the reference's tables from the code, and the evidence from the saved scores
	$(BIN)/python validation/evidence.py
	$(COG) -r --verbosity=1 $(GENERATED)

examples: $(PRODUCT)  ## Run the manual's examples, and rewrite the outputs that it shows
	$(BIN)/python docs/tools/examples.py $(PAGES)

validate: $(TOOLS)  ## Score the data in validation/ again, which takes minutes. PARTS=accuracy does one part
	$(BIN)/python validation/evidence.py $(or $(PARTS),all)
	$(MAKE) pages

profiles: $(PRODUCT)  ## Refit the bundled profiles
	for device in h100 h100-8sm; do \
		runs=validation/$$device; \
		$(BIN)/jetplan calibrate $$runs/solo $$runs/self $$runs/mixes/0[0-5]-* \
			-o scenarios/devices/$$device.yaml --force || exit; \
	done
	for set in validation/h100-8sm-calibrated validation/h100-8sm-new-*; do \
		$(BIN)/jetplan calibrate $$set/runs/fit --name $${set#*/} -o $$set/profile.yaml --force || exit; \
	done
	$(BIN)/python validation/jetson/regenerate.py
	$(BIN)/python validation/networks/fit.py

schema: $(PRODUCT)  ## Rewrite scenarios/scenario.schema.json from the code
	$(BIN)/python -m jetplan.formats.schema

$(VENV)/.product: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.extras-%: $(VENV)/.product
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@

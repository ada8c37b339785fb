PYTHON ?= python3
BIN := .venv/bin
# The pinned torch needs a driver for CUDA 13. Where it is for CUDA 12: make install CUDA=12
CUDA = 13
TORCH := $(shell grep '^torch==' envs/constraints.txt)
# `make demo` and the like install what they need first, and again only when these change.
INSTALLED_FROM := pyproject.toml envs/constraints.txt

.PHONY: install demo test lint versions rehearsal benchmark constraints

install: .venv/installed

demo: .venv/installed
	$(BIN)/python -m rashisa.app.progress --cores all --configfile config/demo.yaml

# Three processes keep two cores busy, since some tests mostly wait for Slurm.
test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/mypy
	$(BIN)/lint-imports

# After a change to code that a costly step uses. It refuses if numbers moved and no version did.
versions: .venv/installed-dev
	PYTHONPATH=tests $(BIN)/python -m versions.record

rehearsal: .venv/installed-dev
	PYTHONPATH=tests $(BIN)/python -m rehearsal

benchmark: .venv/installed-benchmarks
	$(BIN)/python benchmarks/run.py

# Pin what is installed now, which should include the benchmarks' peers.
# torch's own dependencies differ by machine, and stay unpinned.
constraints:
	$(BIN)/pip freeze --exclude-editable | grep -viE '^(nvidia|cuda|triton)' | sed 's/+c[pu][a-z0-9]*$$//' > envs/constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "rashisa needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/torch-for-cuda13: | $(BIN)/pip
	touch $@

# uv knows where PyTorch publishes its other builds. pip then keeps this one, as it fits the pin.
.venv/torch-for-cuda12: envs/constraints.txt | $(BIN)/pip
	$(BIN)/pip install uv
	$(BIN)/uv pip install --python $(BIN)/python --torch-backend cu126 '$(TORCH)+cu126'
	touch $@

.venv/installed: $(INSTALLED_FROM) .venv/torch-for-cuda$(CUDA)
	$(BIN)/pip install --constraint envs/constraints.txt --editable .
	touch $@

.venv/installed-%: $(INSTALLED_FROM) .venv/torch-for-cuda$(CUDA)
	$(BIN)/pip install --constraint envs/constraints.txt --editable '.[$*]'
	touch $@ .venv/installed

ifeq ($(OS),Windows_NT) # under Git Bash
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif
PYTEST := $(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile

# The tests run with bounds checks. Those marked `shipped` run again on the code that users get.
AS_SHIPPED := UNRIDDLE_BOUNDS_CHECKS=0
WITH_VECTORS := shipped and not shipped(vectors=False)

.PHONY: demo test gpu card

demo: .venv/has-demo
	$(BIN)/unriddle demo

test: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32
	$(BIN)/lint-imports
	$(PYTEST)
	$(AS_SHIPPED) UNRIDDLE_VECTOR_BYTES=32 $(PYTEST) -m shipped
	$(AS_SHIPPED) UNRIDDLE_VECTOR_BYTES=16 $(PYTEST) -m "$(WITH_VECTORS)"
	$(AS_SHIPPED) UNRIDDLE_VECTOR_BYTES=64 $(PYTEST) -m "$(WITH_VECTORS)"

# The GPU's tests on a card, and then its figures. GPU_PYTHON may name a ready environment's Python.
ON_CARD := NUMBA_ENABLE_CUDASIM=0 PYTHONPATH=src $(or $(GPU_PYTHON),$(BIN)/python)
gpu: card $(if $(GPU_PYTHON),,.venv/has-dev .venv/has-gpu)
	$(ON_CARD) -m pytest -q tests/compute/test_gpu.py $(wildcard tests/*/*/test_cuda.py)
	$(ON_CARD) -m unriddle bench --device cuda --repeats 3

card:
	@nvidia-smi --list-gpus || { echo "make gpu needs an NVIDIA card, and found none" >&2; exit 1; }

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/has-%: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	$(BIN)/python -m compileall -q src # as a plain install does; it shortens every start
	touch $@

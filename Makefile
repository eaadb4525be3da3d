PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile

# The tests run with bounds checks. Those marked `shipped` run again on the code that users get.
AS_SHIPPED := UNRIDDLE_BOUNDS_CHECKS=0
WITH_VECTORS := shipped and not shipped(vectors=False)

.PHONY: demo test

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

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	$(BIN)/python -m compileall -q src # as a plain install does; it shortens every start
	touch $@

PYTHON ?= python3
CONFIG ?= configs/quick.toml
OUT ?=
BIN := .venv/bin
SOURCES := $(shell find envs agents/bots -name '*.py')

.PHONY: all train test lint bench clean
.DELETE_ON_ERROR:

all: .venv/compiled

train: all
	$(BIN)/gym18xx train $(CONFIG) $(if $(OUT),--out $(OUT))

test: all
	$(BIN)/pytest -q -n auto --maxprocesses 4

lint: all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

bench: all
	$(BIN)/gym18xx bench

clean:
	find src envs agents -name '*.so' -delete
	rm -rf build .venv/compiled

.venv/installed: requirements.lock pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.lock
	GYM18XX_COMPILE=0 $(BIN)/pip install --quiet --disable-pip-version-check \
		--no-deps --no-build-isolation --editable .
	touch $@

# A stale extension would hide an edit, so all of them go before each build.
.venv/compiled: .venv/installed setup.py $(SOURCES)
	find src envs agents -name '*.so' -delete
	$(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

PYTHON ?= python3
CONFIG ?= configs/quick.toml
OUT ?=
GYM18XX_OPT_LEVEL ?= 2
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --no-compile
COMPILED := .venv/compiled-O$(GYM18XX_OPT_LEVEL)
SOURCES := $(shell find envs/engine envs/titles envs/encoding agents/bots -name '*.py' \
	! -path '*/engine/data/*' ! -name notation.py ! -name picture.py) agents/runner.py \
	envs/episode.py envs/episodes.py envs/rewards.py training/buffer.py \
	$(shell find envs agents -name '*.[ch]')
# pip compiles nothing ahead, so without the cache each process of a test would compile torch.
unexport PYTHONDONTWRITEBYTECODE
LINKS := agents configs envs training

.PHONY: all train test lint bench clean links

all: .venv/installed $(COMPILED)

train: all
	$(BIN)/gym18xx train $(CONFIG) --workers 2 $(if $(OUT),--out $(OUT))

test: all
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

bench: all
	$(BIN)/gym18xx bench

clean:
	find src envs agents training -name '*.so' -delete
	rm -rf build .venv/compiled-O*

# A copy in a link's place would hide every edit, and Git writes a text file where links are off.
links:
	@for name in $(LINKS); do \
		test -L src/gym18xx/$$name && test src/gym18xx/$$name -ef $$name && continue; \
		echo "src/gym18xx/$$name is not a link to $$name/. Move it away, then run:" \
			"ln -s ../../$$name src/gym18xx/$$name" >&2; broken=1; \
	done; test -z "$$broken" || { echo "Or clone again with" \
		"'git clone -c core.symlinks=true', on a file system that has links." >&2; exit 1; }

# The compiler's tools come first, so that `make -j2` compiles while the rest is installed.
.venv/tools: requirements.lock | links
	@test -e $@ || $(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "gym18xx needs Python 3.11 or later. Try: make PYTHON=python3.12" >&2; exit 1; }
	test -e $@ || $(PYTHON) -m venv .venv
	$(INSTALL) --constraint requirements.lock mypy setuptools
	touch $@

.venv/installed: .venv/tools pyproject.toml
	$(INSTALL) --requirement requirements.lock
	GYM18XX_COMPILE=0 $(INSTALL) --no-deps --no-build-isolation --editable .
	touch $@

# A stale extension would hide an edit, so all of them go before each build.
# With no C compiler there is no stamp, so that the next `make` tries again.
$(COMPILED): .venv/tools setup.py $(SOURCES)
	@echo "Compiling the engine. This takes a few minutes."
	rm -f .venv/compiled-O*
	find src envs agents training -name '*.so' -delete
	GYM18XX_OPT_LEVEL=$(GYM18XX_OPT_LEVEL) $(BIN)/python setup.py --quiet build_ext --inplace \
		--build-lib build/O$(GYM18XX_OPT_LEVEL)
	if ls src/gym18xx/_compiled*.so >/dev/null 2>&1; then touch $@; fi

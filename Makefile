VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
PORT ?= 8000
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
# Installing is also what compiles the translations.
SOURCES := pyproject.toml constraints.txt $(wildcard config/locale/*/LC_MESSAGES/*.po)

.PHONY: help bench bench-judging bench-scale bench-scoring bench-search demo neural lint test test-stack lock messages
.NOTPARALLEL:

help:
	@echo "make demo         serve Taraza with sample data (PORT=$(PORT))"
	@echo "make neural       add dense and hybrid search to .venv (PyTorch; several GB in its CUDA build)"
	@echo "make test         run the linters and the tests, with no server (ARGS go to pytest)"
	@echo "make test-stack   run the tests on real PostgreSQL, Redis and OpenSearch"
	@echo "make bench        run all four benchmarks on the data in TARAZA_TEST_DATA, in over an hour:"
	@echo "  bench-judging   judging beside Label Studio"
	@echo "  bench-scoring   score and compare beside ir_measures"
	@echo "  bench-search    search quality beside stock OpenSearch"
	@echo "  bench-scale     every page, API read and command, up to 200,000 acts"
	@echo "make lint         run only the linters"
	@echo "make lock         bring constraints.txt in line with pyproject.toml"
	@echo "make messages     bring the ru and ky catalogues in line with the source (needs gettext)"

demo: .venv/runtime.stamp
	$(BIN)/taraza demo --port $(PORT)

neural: .venv/neural.stamp

# mypy loads the settings, which create TARAZA_HOME.
lint: .venv/dev.stamp
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	home=$$(mktemp -d) && trap 'rm -rf "$$home"' EXIT && TARAZA_HOME=$$home $(BIN)/mypy
	$(BIN)/lint-imports

test: lint
	$(BIN)/pytest $(ARGS)

test-stack: .venv/dev.stamp
	$(BIN)/python -m tests.stack $(BIN)/pytest $(ARGS)

bench: bench-judging bench-scoring bench-search bench-scale

bench-judging: .venv/dev.stamp
	@$(BIN)/python -m benchmarks.judging $(ARGS)

bench-scale: .venv/dev.stamp .venv/neural.stamp
	@$(BIN)/python -m benchmarks.scale $(ARGS)

bench-search: .venv/dev.stamp .venv/neural.stamp
	@$(BIN)/python -m benchmarks.ranking $(ARGS)

bench-scoring: .venv/dev.stamp
	@$(BIN)/python -m benchmarks.scoring $(ARGS)

lock: | $(BIN)/pip
	$(INSTALL) uv
	$(BIN)/uv pip compile --quiet --universal --python-version $(VERSION) --all-extras --no-header --no-annotate \
		--output-file constraints.txt $(ARGS) pyproject.toml

# msgmerge fills a new string with the translation of a similar one, so msgattrib empties those guesses.
messages: .venv/runtime.stamp
	home=$$(mktemp -d) && trap 'rm -rf "$$home"' EXIT && TARAZA_HOME=$$home $(BIN)/python manage.py makemessages \
		--locale ru --locale ky --no-location --no-obsolete --no-wrap --ignore .venv --ignore tests --ignore benchmarks
	for po in config/locale/*/LC_MESSAGES/django.po; do \
		msgattrib --clear-fuzzy --empty --clear-previous --no-wrap --output-file $$po $$po || exit; done

.venv/runtime.stamp: $(SOURCES) | $(BIN)/pip
	$(INSTALL) --constraint constraints.txt --editable .
	@touch $@

.venv/dev.stamp: $(SOURCES) | $(BIN)/pip
	$(INSTALL) --constraint constraints.txt --editable '.[dev]'
	@touch $@ .venv/runtime.stamp

.venv/neural.stamp: $(SOURCES) | $(BIN)/pip
	$(INSTALL) --constraint constraints.txt --editable '.[neural]'
	@touch $@ .venv/runtime.stamp

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14))' || { \
		echo "Taraza needs Python 3.14, and $(PYTHON) is older or missing." \
			"Name another, as in: make $(MAKECMDGOALS) PYTHON=/path/to/python" >&2; exit 1; }
	$(PYTHON) -m venv .venv

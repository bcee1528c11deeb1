# Every target works alone: the first one that you run creates the environment in .venv.

PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
SITE := _build/html
READER := _build/.reader
# --all reads every page again, so that no warning is forgotten. It runs no code again.
BUILD := $(BIN)/jupyter-book build . --all --warningiserror --keep-going

NEEDS_PYTHON := The book needs Python 3.12 or newer, and $(PYTHON) is older or missing. \
Install one from https://www.python.org/downloads/ and name it, as in: \
make $(MAKECMDGOALS) PYTHON=python3.12

.PHONY: book test lab bench lint pdf check-site check-notebooks lock clean

book: $(READY)
	$(BUILD)

test: $(READY)
	$(BIN)/python -m pytest

lab: $(READY) | notebooks
	$(BIN)/jupyter lab notebooks

# The reader's own copies. Once they exist, nothing overwrites them.
notebooks:
	@echo "Building the book first: the notebooks take their numbers from it."
	$(MAKE) book
	cp -R $(SITE)/notebooks $@

# A peer that cannot be installed is skipped by the benchmarks, which say so.
bench: $(READY)
	-$(BIN)/python -m pip install --quiet --editable ".[bench]"
	$(BIN)/python -m benchmarks $(ONLY)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

pdf: $(READY)
	@command -v xelatex >/dev/null && command -v latexmk >/dev/null || \
		{ echo "The PDF needs xelatex and latexmk: see book/appendices/setting-up.md."; exit 1; }
	$(BUILD) --builder latex
	$(MAKE) -C _build/latex LATEXMKOPTS=-silent LATEXOPTS=-halt-on-error
	@! grep -a "too high) has occurred" _build/latex/book.log || \
		{ echo "Something runs off the foot of a page: see _build/latex/book.log."; exit 1; }
	@echo "The PDF is _build/latex/book.pdf"

# ruff finds any name in a notebook that only a removed cell defined.
check-site: book
	$(BIN)/python -m bookbuild.check_site $(SITE)
	$(BIN)/ruff check --isolated --select F821 $(SITE)/notebooks/*/*.ipynb

# Runs both editions of every chapter on a kernel that has the package and nothing else.
check-notebooks: book
	$(BIN)/python -m venv --clear $(READER)
	grep == requirements.txt > $(READER)/pins.txt
	$(READER)/bin/python -m pip install --quiet --constraint $(READER)/pins.txt . ipykernel
	$(READER)/bin/python -m ipykernel install --sys-prefix
	JUPYTER_PATH=$(READER)/share/jupyter \
		$(BIN)/python -m bookbuild.check_notebooks $(SITE)/notebooks/*/*.ipynb

# Pins what pyproject.toml asks for, and keeps the pins that still fit.
lock: $(READY)
	$(BIN)/uv pip compile pyproject.toml --extra book --extra dev --universal \
		--python-version 3.12 --no-header --no-annotate --quiet --output-file requirements.txt
	echo "-e ." >> requirements.txt

clean:
	rm -rf _build

$(READY): requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 12))' || \
		{ echo "$(NEEDS_PYTHON)" >&2; exit 1; }
	$(PYTHON) -m venv .venv
	@echo "Installing the pinned libraries. The first time, this takes a few minutes."
	$(BIN)/python -m pip install --quiet --requirement requirements.txt
	touch $@

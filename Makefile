PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest -n 2 --dist loadfile
# Without cached bytecode every command compiles parity again, which an installed one never does.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test browser lint test-old-r test-lowest sample docs bench coverage

demo: .venv/installed
	$(BIN)/parity demo

test: .venv/installed browser
	$(BIN)/parity setup --with-add-on
	$(PYTEST)

# The HTML is tested in Chromium: the system's, else Debian's, else Playwright's.
browser: .venv/installed
	@command -v chromium || command -v chromium-browser \
		|| { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq chromium; } \
		|| $(BIN)/playwright install chromium-headless-shell

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# test_installation.py and the tests marked `current_r` are about the managed runtime alone.
test-old-r: .venv/installed browser
	prefix="$$($(BIN)/python scripts/old_runtime.py)" && PARITY_R="$$prefix" \
		$(PYTEST) -m "not current_r" --ignore tests/reference/test_installation.py

# On the lowest version of each dependency that pyproject.toml allows. TESTS may name some files.
test-lowest: .venv/installed browser
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile --quiet --resolution lowest-direct --no-deps --python $(BIN)/python \
		--extra stats-files pyproject.toml > .venv/lowest.txt
	$(BIN)/uv venv --quiet --clear --seed --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip install --quiet --python .venv/lowest -c .venv/lowest.txt --editable ".[dev]"
	.venv/lowest/bin/parity setup --with-add-on
	.venv/lowest/bin/python -m pytest -n 2 --dist loadfile $(TESTS)

# Needs pdftoppm, from Poppler.
sample: .venv/installed
	$(BIN)/parity demo --out .venv/sample
	cp .venv/sample/report.html .venv/sample/report.pdf .venv/sample/results.json reports/sample
	pdftoppm -png -r 100 -singlefile reports/sample/report.pdf reports/sample/page-1

docs: .venv/installed
	$(BIN)/python scripts/catalogue_page.py > docs/catalogue.md
	$(BIN)/python scripts/typed_calls.py

# ROWS names some rows of docs/benchmarks.md, or is "all".
bench: .venv/installed .venv/evidently/installed
	$(BIN)/parity setup --with-add-on
	$(BIN)/python benchmarks/run.py --evidently .venv/evidently/bin/python $(ROWS)

coverage: .venv/installed
	for each in interval_coverage coverage_follow_up coverage_labels coverage_pooling; do \
		OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.$$each --write || exit; done

# An environment of its own, so that its pins do not change ours.
.venv/evidently/installed:
	$(PYTHON) -m venv .venv/evidently
	.venv/evidently/bin/python -m pip install --quiet evidently 'pandas<3'
	touch $@

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

UV := $(shell command -v uv || echo .tools/bin/uv)
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint soak messages screenshots install

demo: install
	@exec $(BIN)/tillguard demo $(ARGS)

test: install
	$(BIN)/python -m tests.everywhere $(ARGS)

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

soak: install
	$(BIN)/python -m tests.faults.soak $(if $(SEED),--seed $(SEED)) $(if $(COUNT),--count $(COUNT))

messages: install
	$(BIN)/python -m django makemessages --settings tests.settings --locale ar --no-location --no-obsolete --no-wrap \
		--ignore tests --ignore simulator --ignore build --ignore dist
	@$(UV) sync --frozen --quiet

screenshots: install
	SCREENSHOTS=docs/screenshots $(BIN)/pytest tests/e2e/test_story.py

install: $(UV)
	@$(UV) sync --frozen --quiet

# Some distributions ship Python with pip but without venv, and some the other way round.
.tools/bin/uv:
	$(PYTHON) -m venv .tools && .tools/bin/pip install --quiet uv \
		|| { rm -rf .tools && $(PYTHON) -m pip install --quiet --target .tools uv; }

UV := $(shell command -v uv || echo .tools/bin/uv)
PYTHON ?= python3
BIN := .venv/bin
AXE_VERSION := 4.14.1
AXE := .tools/axe/$(AXE_VERSION)

.PHONY: demo test lint soak fuzz bench messages screenshots gallery axe install

demo: install
	@exec $(BIN)/tillguard demo $(ARGS)

test: install axe
	$(BIN)/python -m tests.everywhere $(ARGS)

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

soak: install
	$(BIN)/python -m tests.faults.soak $(if $(SEED),--seed $(SEED)) $(if $(COUNT),--count $(COUNT))

bench: $(UV)
	@$(UV) sync --frozen --quiet --group bench
	$(BIN)/python -m tests.bench $(ARGS)

fuzz: install
	$(BIN)/python -m tests.fuzz $(if $(SEED),--seed $(SEED)) $(if $(SIZE),--size $(SIZE))

messages: install
	$(BIN)/python -m django makemessages --settings tests.settings --locale ar --no-location --no-obsolete --no-wrap \
		--ignore tests --ignore simulator --ignore build --ignore dist
	@$(UV) sync --frozen --quiet

screenshots: install
	SCREENSHOTS=docs/screenshots $(BIN)/pytest tests/e2e/test_story.py

gallery: install axe
	GALLERY=build/gallery $(BIN)/pytest tests/finish/test_every_page.py

# Without npm, the test that needs axe-core skips and says so.
axe: $(if $(shell command -v npm),$(AXE))

$(AXE): | $(UV)
	npm install --silent --no-save --no-audit --no-fund --ignore-scripts --prefix .tools/axe axe-core@$(AXE_VERSION)
	@touch $@

install: $(UV)
	@$(UV) sync --frozen --quiet

# Some distributions ship Python with pip but without venv, and some the other way round.
.tools/bin/uv:
	$(PYTHON) -m venv .tools && .tools/bin/pip install --quiet uv \
		|| { rm -rf .tools && $(PYTHON) -m pip install --quiet --target .tools uv; }

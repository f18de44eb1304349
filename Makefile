PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
LOWEST := $(VENV)/lowest
CLAUDE_CODE_VERSION ?= 2.1.358
LIVE_SECONDS ?= 600
LIVE_TOKENS ?= 8000

.PHONY: run test test-lowest test-claude-code test-live lint docs

run: $(VENV)/.installed
	@$(BIN)/skilldoctor demo

test: $(VENV)/.installed-test
	$(BIN)/pytest -n auto -q

# Tries the oldest release that pyproject.toml allows of each dependency. Wheels only, so nothing needs a compiler.
test-lowest: $(VENV)/.installed-installer
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct \
		--only-binary :all: --no-binary skilldoctor --editable ".[smoke]"
	$(LOWEST)/bin/pytest -q tests/smoke.py

test-claude-code: $(VENV)/.installed-test
	npm install --silent --no-audit --no-fund --prefix .real-client @anthropic-ai/claude-code@$(CLAUDE_CODE_VERSION)
	$(BIN)/pytest -q -m real_client

# Needs a running server that speaks both APIs, such as Ollama. The two limits are for each of the ten commands.
test-live: $(VENV)/.installed-test
	@test -n "$(URL)" -a -n "$(MODEL)" || { echo "usage: make test-live URL=http://127.0.0.1:11434 MODEL=NAME"; exit 2; }
	LIVE_URL="$(URL)" LIVE_MODEL="$(MODEL)" LIVE_SECONDS="$(LIVE_SECONDS)" LIVE_TOKENS="$(LIVE_TOKENS)" \
		$(BIN)/pytest -q -s -m live tests/live

lint: $(VENV)/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/skilldoctor check skills/skilldoctor --fail-on warning
	$(BIN)/skilldoctor eval skills/skilldoctor --backend local --min-recall 0.8 --max-false-fire 0.1

docs: $(VENV)/.installed-docs
	$(BIN)/skilldoctor rules --format markdown > docs/rules.md
	$(BIN)/python scripts/screenshots.py

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python -m compileall -q skilldoctor
	@touch $@

$(VENV)/.installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	$(BIN)/python -m compileall -q skilldoctor
	@touch $@

# Each target sets up what it needs in .venv. ARGS is passed on: make play ARGS="--vs easy"
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP ?= $(BIN)/pip
PROTOS := $(wildcard proto/scopa/v1/*.proto)
PROTO_OUT ?= proto
PROTOC := PATH="$(abspath $(BIN)):$$PATH" $(BIN)/python -m grpc_tools.protoc -Iproto
INSTALL = VIRTUAL_ENV="$(abspath $(VENV))" $(PIP) install --quiet --disable-pip-version-check -c constraints.txt </dev/null >&2
HAS_NUMBA := $(BIN)/python -c 'import importlib.util as u; exit(not u.find_spec("numba"))'
PEERS := tests/benchmarks/peers
WEB := clients/web

.PHONY: play serve install compile dev test test-upgrade test-slow lint lint-python lint-web proto web baseline examples faults bench bench-all

# It does not wait for the expert to be compiled: that happens during the first game.
play: $(VENV)/.with-expert
	@$(BIN)/scopa play $(ARGS)
	@command -v scopa >/dev/null || echo "To use the scopa command, first run: source $(BIN)/activate" >&2

serve: export SCOPA_HTTP_LISTEN ?= 127.0.0.1:8080
serve: compile
	@exec $(BIN)/scopa serve --bots random,greedy$$($(HAS_NUMBA) && echo ,hard,expert) $(ARGS)

# Unlike play and serve, it tries again to install Numba if that is missing.
install:
	@$(HAS_NUMBA) 2>/dev/null || rm -f $(VENV)/.with-expert
	@$(MAKE) --no-print-directory compile

compile: $(VENV)/.with-expert
	@! $(HAS_NUMBA) || $(BIN)/python -m scopa.bot.expert

dev: $(VENV)/.with-dev

test: dev
	$(BIN)/pytest -n 3 --dist worksteal -m "not slow" --ignore=tests/upgrade $(ARGS)

# The last release's client and replicas, together with today's. It needs the git history.
test-upgrade: dev
	$(BIN)/pytest -n 2 --dist loadfile tests/upgrade $(ARGS)

# Long checks with real programs.
test-slow: dev tests/browser/node_modules $(WEB)/node_modules
	cd $(WEB) && npm run --silent generate
	$(BIN)/pytest -n 2 --dist loadgroup -m slow $(ARGS)

lint: lint-python lint-web

lint-python: dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/buf lint proto
	$(BIN)/buf format --diff --exit-code proto
	$(BIN)/buf breaking proto --against tests/compatibility/scopa-v1.binpb
	@fresh=$$(mktemp -d) && trap 'rm -r "$$fresh"' EXIT && $(MAKE) -s proto PROTO_OUT="$$fresh" && \
		diff -r -x '*.proto' -x __pycache__ -x __init__.py -x py.typed "$$fresh/scopa/v1" proto/scopa/v1 || \
		{ echo "The generated code is stale: run make proto"; exit 1; }

lint-web: $(WEB)/node_modules
	cd $(WEB) && npm run --silent check
	@fresh=$$(mktemp -d) && trap 'rm -r "$$fresh"' EXIT && cd $(WEB) && node build.js "$$fresh/static" && \
		node build-report.js "$$fresh/report" && diff -rq "$$fresh/report" ../bot/scopa/bot/report/built && \
		diff -rq "$$fresh/static" scopa/web/static || { echo "The web client's built files are stale: run make web"; exit 1; }

web: $(WEB)/node_modules
	cd $(WEB) && npm run --silent build && node build-report.js

proto: dev
	$(PROTOC) --python_out=$(PROTO_OUT) --mypy_out=quiet:$(PROTO_OUT) $(PROTOS)
	$(PROTOC) --grpc_python_out=$(PROTO_OUT) --mypy_grpc_out=quiet:$(PROTO_OUT) $(filter %_service.proto,$(PROTOS))

baseline: lint
	$(BIN)/pytest tests/compatibility
	$(BIN)/buf build proto --exclude-source-info --output tests/compatibility/scopa-v1.binpb
	$(BIN)/python -m tests.compatibility.surface > tests/compatibility/surface.txt

examples: dev
	$(MAKE) -C clients/examples
	$(BIN)/pytest -n 3 tests/examples

faults: dev
	FAULTS=50 $(BIN)/pytest -s tests/faults/test_storm.py

bench: dev $(PEERS)/node_modules
	$(BIN)/python -m tests.benchmarks $(ARGS)

bench-all: dev $(PEERS)/node_modules
	$(BIN)/python -m tests.benchmarks all

$(PEERS)/node_modules: $(PEERS)/package.json
	cd $(PEERS) && npm install --no-audit --no-fund && touch node_modules

%/node_modules: %/package-lock.json
	cd $* && npm ci --no-audit --no-fund && touch node_modules

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Scopa needs Python 3.11 or later: try make PYTHON=python3.14")'
	@$(PYTHON) -m venv $(VENV) >&2

$(VENV)/.with-dev: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Scopa into $(VENV). This takes a minute, once." >&2
	@$(INSTALL) -e '.[dev]'
	@touch $@

# Building Numba from source needs LLVM, so where it has no wheel Scopa is installed without it.
$(VENV)/.with-expert: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Scopa into $(VENV). This takes a minute, once." >&2
	@$(INSTALL) --only-binary numba --only-binary llvmlite --only-binary numpy -e '.[expert]' || { $(INSTALL) -e . && \
		echo "Scopa is installed without the hard and expert bots, because Numba could not be installed here." >&2; }
	@touch $@

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PROTOS := $(wildcard proto/scopa/v1/*.proto)
PROTO_OUT ?= proto

.PHONY: play serve test lint proto

play: $(VENV)/.play  ## Play a match against the strongest bot. More options: make play ARGS="--vs easy"
	@$(BIN)/scopa play $(ARGS)

serve: $(VENV)/.play  ## Run the service, with bots to play against
	$(BIN)/scopa serve --bots random,greedy,expert $(ARGS)

test: $(VENV)/.dev
	$(BIN)/pytest -n 2 $(ARGS)

proto:  ## Generate the Python code of the .proto files
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/python -m grpc_tools.protoc -Iproto \
		--python_out=$(PROTO_OUT) --mypy_out=quiet:$(PROTO_OUT) $(PROTOS)
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/python -m grpc_tools.protoc -Iproto \
		--grpc_python_out=$(PROTO_OUT) --mypy_grpc_out=quiet:$(PROTO_OUT) $(filter %_service.proto,$(PROTOS))

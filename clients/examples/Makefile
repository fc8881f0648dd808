# Builds the examples. README.md lists what they need.
PROTO ?= ../../proto
PROTOS := $(wildcard $(PROTO)/scopa/v1/*.proto)
# Debian's packages of Go libraries. Where they are not installed, Go fetches the modules of go.mod.
GO_LIBRARIES ?= /usr/share/gocode

.PHONY: all node go backend
all: node go backend
node: node/node_modules/.package-lock.json
go: go/bot
backend: backend/node_modules/.package-lock.json

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --no-audit --no-fund

go/bot: go/bot.go go/go.mod $(PROTOS)
	protoc -I$(PROTO) --go_out=go --go-grpc_out=go $(PROTOS)
ifeq ($(wildcard $(GO_LIBRARIES)/src/google.golang.org/grpc),)
	cd go && go mod tidy && go build -o bot .
else
	gopath=$$(mktemp -d) && trap 'rm -r "$$gopath"' EXIT && \
	mkdir -p "$$gopath/src/example.com" && ln -s "$(CURDIR)/go" "$$gopath/src/example.com/bot" && \
	GO111MODULE=off GOPATH="$$gopath:$(GO_LIBRARIES)" go build -trimpath -o go/bot go/bot.go
endif

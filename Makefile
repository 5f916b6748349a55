# `make run` and `make test` need only Go. The other targets install their tools
# and the peer servers under $(TOOLS), outside the repository.

TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/corral

# Name servers of your own here, and they are not installed.
REDIS_SERVER ?= $(TOOLS)/redis-8.8/bin/redis-server
VALKEY_SERVER ?= $(TOOLS)/valkey-9.1/bin/valkey-server
export REDIS_SERVER VALKEY_SERVER

# The clients that run the examples in docs/clients.md.
NODE_REDIS ?= $(TOOLS)/node-redis-6.4.0/node_modules/redis
REDIS_PY_PYTHON ?= $(TOOLS)/redis-py-7.4.0/bin/python
export NODE_REDIS REDIS_PY_PYTHON

# PostgreSQL comes from the system. Debian keeps its programs off the PATH.
POSTGRES ?= $(or $(lastword $(sort $(wildcard /usr/lib/postgresql/*/bin/postgres))),postgres)
export POSTGRES

LINT_VERSION := v2.15.0
GOLANGCI_LINT ?= $(TOOLS)/golangci-lint-$(LINT_VERSION)/golangci-lint

FUZZ_TIME ?= 30s

.PHONY: build run test race fuzz lint interop record bench pgo

build:
	CGO_ENABLED=0 go build -trimpath -o .build/corral ./cmd/corral

run: build
	exec .build/corral $(ARGS)

test:
	CGO_ENABLED=0 go test ./...

# The race detector needs a C compiler.
race:
	go test -race ./...

fuzz:
	go test ./commands/resp -run '^$$' -fuzz FuzzReader -fuzztime $(FUZZ_TIME)

lint: $(GOLANGCI_LINT)
	go vet -tags interop ./...
	GOOS=darwin GOARCH=arm64 go vet ./...
	$(GOLANGCI_LINT) run

interop: $(REDIS_SERVER) $(VALKEY_SERVER) $(NODE_REDIS) $(REDIS_PY_PYTHON)
	go test -count 1 -tags interop ./tests/interop/...

# Rewrites the expected replies in tests/testdata from the real servers.
record: $(REDIS_SERVER) $(VALKEY_SERVER)
	go test -count 1 ./tests -run TestScripts -record

bench: $(REDIS_SERVER) $(VALKEY_SERVER)
	go run ./tests/bench $(ARGS)

# Rewrites the profile that the compiler optimises the binary by. One that is out
# of date only gains less.
pgo:
	go test -trimpath ./commands -run '^$$' -bench Pipeline -o .build/commands.test -cpuprofile cmd/corral/default.pgo

$(TOOLS)/redis-%/bin/redis-server:
	micromamba create --quiet --yes --prefix $(TOOLS)/redis-$* --override-channels --channel conda-forge redis-server=$*

$(TOOLS)/valkey-%/bin/valkey-server:
	micromamba create --quiet --yes --prefix $(TOOLS)/valkey-$* --override-channels --channel conda-forge valkey-server=$*

$(TOOLS)/node-redis-%/node_modules/redis:
	npm install --prefix $(TOOLS)/node-redis-$* --ignore-scripts --no-audit --no-fund --save-exact redis@$*

$(TOOLS)/redis-py-%/bin/python:
	micromamba create --quiet --yes --prefix $(TOOLS)/redis-py-$* --override-channels --channel conda-forge python=3.12 redis-py=$*

$(TOOLS)/golangci-lint-%/golangci-lint:
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$*

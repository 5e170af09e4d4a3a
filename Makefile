GOLANGCI_VERSION := v2.15.0
GOLANGCI := .tools/golangci-lint-$(GOLANGCI_VERSION)

export PATH := $(CURDIR)/.tools/node/bin:$(PATH)

# The packages whose goroutines share state. gate's specs drive a browser through all of them.
RACED := ./internal/chromium/... ./internal/traffic/... ./internal/pass/... ./internal/sys/procgroup ./gate

.PHONY: build setup demo test test-orders mutate lint bench dist

build:
	@command -v go >/dev/null || { echo "Install Go 1.26 or later from go.dev/dl, and put it on PATH." >&2; exit 1; }
	go build -o bin/ ./cmd/...

setup: build
	scripts/setup.sh

demo: build
	scripts/setup.sh demo
	bin/clonegate demo

node_modules: package-lock.json | setup
	npm ci --no-audit --no-fund
	@touch $@

$(GOLANGCI):
	GOBIN=$(CURDIR)/.tools go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)
	mv .tools/golangci-lint $@

fixtures/apps/node_modules: fixtures/apps/package-lock.json
	npm ci --prefix fixtures/apps --no-audit --no-fund
	@touch $@

test: setup node_modules fixtures/apps/node_modules
	go test -p 3 -timeout 30m ./...
	go test -race -timeout 30m $(RACED)
	bin/mutate check --corpus mutate/corpus

test-orders: setup
	cd fixtures/orders && npm ci --no-audit --no-fund && go test -timeout 30m .

mutate: setup node_modules
	bin/mutate --corpus mutate/corpus

lint: node_modules $(GOLANGCI)
	go vet ./...
	$(GOLANGCI) run
	npx eslint .
	for project in $$(git ls-files '*tsconfig.check.json'); do npx tsc --checkJs -p $$project || exit 1; done

bench: setup node_modules
	go test ./cmd/internal/bench -run '^$$' -bench . -benchtime 1x -timeout 60m

dist:
	scripts/dist.sh

GOLANGCI_VERSION := v2.15.0
GOLANGCI := .tools/golangci-lint-$(GOLANGCI_VERSION)

.PHONY: build setup demo test mutate lint

build:
	go build -o bin/ ./cmd/...

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	@touch $@

$(GOLANGCI):
	GOBIN=$(CURDIR)/.tools go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)
	mv .tools/golangci-lint $@

test: node_modules build
	go test ./...
	bin/mutate check --corpus mutate/corpus

mutate: node_modules build
	bin/mutate --corpus mutate/corpus

lint: node_modules $(GOLANGCI)
	go vet ./...
	$(GOLANGCI) run
	npx eslint .
	for project in $$(git ls-files '*tsconfig.check.json'); do npx tsc --checkJs -p $$project || exit 1; done

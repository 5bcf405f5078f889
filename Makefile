GOLANGCI_VERSION := v2.15.0
GOLANGCI := bin/golangci-lint-$(GOLANGCI_VERSION)
SEEDS ?= 10000

.PHONY: run build test test-race lint cross chaos

# make run ARGS="--host --name Den"
run: build
	bin/darkcosmos $(ARGS)

build:
	@scripts/deps.sh build
	go build -o bin/darkcosmos .
	CGO_ENABLED=0 go build -o bin/darkcosmos-cli ./cmd/darkcosmos-cli

# The ci tag gives Fyne a driver without a display. Tests of real windows build the real app.
test:
	@scripts/deps.sh test
	go test -tags ci -timeout 15m ./...
	go test -tags dev ./internal/game

lint: $(GOLANGCI)
	@scripts/deps.sh build
	go vet ./...
	$(GOLANGCI) run

$(GOLANGCI):
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)
	mv bin/golangci-lint $@

# Compiles the app for the browser, and the CLI without cgo.
cross:
	GOOS=js GOARCH=wasm go build -o /dev/null .
	CGO_ENABLED=0 go build -o /dev/null ./cmd/darkcosmos-cli

# Seeded mishaps in virtual time. make test runs the first 100.
chaos:
	go test ./internal/netplay -run 'TestChaos$$' -timeout 2h -chaos.seeds $(SEEDS)

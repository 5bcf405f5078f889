GOLANGCI_VERSION := v2.12.2
GOLANGCI := bin/golangci-lint-$(GOLANGCI_VERSION)
APIDIFF_VERSION := v0.0.0-20261211212107-2c960c75c82f
APIDIFF := bin/apidiff-$(APIDIFF_VERSION)
SEEDS ?= 10000
FUZZTIME ?= 5m
SOAK ?= 30m
DRIVER := $(patsubst %,./%/...,$(wildcard netplay transport internal/station))

.PHONY: run build test test-portable lint linter api api-freeze release-test race race-driver chaos fuzz soak bench

.DEFAULT_GOAL := build
include packaging/packaging.mk relay/relay.mk

# cgo reads the OpenGL binding in seconds with clang, and in minutes with gcc. On Debian, deps.sh installs clang.
ifeq ($(origin CC),default)
ifneq ($(shell command -v clang || command -v dpkg-query),)
build test test-portable lint linter api api-freeze package platforms: export CC = clang
endif
endif

# make run ARGS="--host --name Den"
run: build
	bin/darkcosmos $(ARGS)

build: page
	@scripts/deps.sh build
	go build -o bin/darkcosmos .
	CGO_ENABLED=0 go build -o bin/darkcosmos-cli ./cmd/darkcosmos-cli

# The ci tag gives Fyne a driver without a display. Tests of real windows build the real app.
test: $(FYNE)
	@scripts/deps.sh test
	$(MAKE) relay-build relay-test
	go test -tags ci -timeout 15m ./...
	go test -tags dev ./internal/game

# The tests that need only Go and loopback, for macOS and Windows.
test-portable:
	@scripts/deps.sh build
	go test -tags ci -timeout 30m ./app/... ./lobby ./netplay ./session/... ./transport ./internal/codec/... ./internal/game/...

lint: linter
	@scripts/deps.sh test
	go vet ./...
	go vet -tags platforms ./test/platforms ./app/internal/android/system
	GOOS=js GOARCH=wasm go vet . ./app/internal/web ./internal/game/sound
	$(GOLANGCI) run
	$(MAKE) relay-lint page-lint

linter: $(GOLANGCI)

# conda-forge has it ready-built, which saves some minutes of compiling.
$(GOLANGCI):
	@scripts/deps.sh build
	if command -v micromamba >/dev/null; then \
		micromamba create -y -q -p $(CURDIR)/bin/linter -c conda-forge golangci-lint=$(GOLANGCI_VERSION:v%=%) && \
		cp bin/linter/bin/golangci-lint bin/ && rm -rf bin/linter; \
	else \
		GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION); \
	fi
	mv bin/golangci-lint $@

# The exported Go API against the release's. A release runs api-freeze, and commits test/api.
api: $(APIDIFF)
	@scripts/deps.sh build
	scripts/api.sh $(APIDIFF)

api-freeze: api
	scripts/api.sh $(APIDIFF) freeze

# Release 1.0.0's own programs against this tree. They are built from git's history.
release-test:
	go test -tags release ./test/relay -run TestTheFirstRelease

$(APIDIFF):
	GOBIN=$(CURDIR)/bin go install golang.org/x/exp/cmd/apidiff@$(APIDIFF_VERSION)
	mv bin/apidiff $@

# The race detector, over the tests that run our code in their own process.
race:
	go test -race -tags ci -timeout 30m ./app/... ./cmd/... ./discovery ./lobby ./session/... ./internal/... $(DRIVER)

# The part of race that CI has time for. It leaves out the long runs in virtual time, which have one goroutine each.
race-driver:
	go test -race -timeout 10m -skip 'TestChaos$$|ClocksApart|TenMinutes|PacingOnEachLink|Feel|SlowDevice|Wrongly|TakenBack' $(DRIVER)

# Seeded mishaps in virtual time. make test runs the first 100.
chaos:
	go test ./internal/station -run 'TestChaos$$' -timeout 2h -chaos.seeds $(SEEDS)

fuzz:
	scripts/fuzz.sh $(FUZZTIME)

soak:
	go test ./internal/station -run TestSoak -v -timeout 0 -soak $(SOAK)

# Bad links beside ENet and the release, and what prediction makes of them and costs. docs/performance.md lists the other benchmarks.
bench: relay-build
	@scripts/deps.sh bench
	go run ./bench/link
	go test ./internal/station -run '^$$' -bench Feel -benchtime 4x -timeout 1h
	go test ./internal/game/predict -run '^$$' -bench Frame -benchtime 1000x
	go test ./test/browser -run '^$$' -bench Fight -benchtime 1x -timeout 1h

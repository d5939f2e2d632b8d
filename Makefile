# Given Go and make, each target installs whatever else it lacks, and says so first.

GO ?= go
LINT := .tools/bin/golangci-lint

.PHONY: run build test lint bench deb vmtest clean

run: build
	@scripts/install-tools run
	bin/archy-terminal $(ARGS)

build:
	@scripts/install-tools build
	CGO_ENABLED=0 $(GO) build -o bin/archy ./cmd/archy
	$(GO) build -o bin/archy-terminal .

test: lint
	@scripts/install-tools test
	$(GO) test -count 1 -timeout 30m ./...

lint:
	@scripts/install-tools lint
	$(LINT) run ./...
	$(LINT) run --build-tags inspect,bench,vm ./...

bench:
	@scripts/install-tools bench
	PATH="$$PATH:$(CURDIR)/.tools/starship/bin" $(GO) test -tags bench -run TestBench -timeout 90m -count 1 -p 1 -v ./internal/bench ./runs $(ARGS)

deb: build
	@scripts/install-tools deb
	rm -rf dist
	kiosk/debian/build bin dist

vmtest:
	@scripts/install-tools vmtest
	$(GO) test -tags vm -timeout 90m -count 1 -v ./internal/vmtest $(ARGS)

clean:
	rm -rf bin dist

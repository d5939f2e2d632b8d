# Given Go and make, each target installs whatever else it lacks, and says so first.

GO ?= go
PREFIX ?= $(HOME)/.local
LINT := .tools/bin/golangci-lint

.PHONY: run page build test quick fmt lint race fuzz soak bench install deb vmtest clean

run: build
	@scripts/install-tools run
	bin/archy-terminal $(ARGS)

# The browser's page, with Vue and xterm.js, which archy embeds.
page:
	@scripts/install-tools page
	@cd web/page && node build.js

build: page
	@scripts/install-tools build
	CGO_ENABLED=0 $(GO) build -o bin/archy ./cmd/archy
	$(GO) build -o bin/archy-terminal .

test: lint
	@scripts/install-tools test
	$(GO) test -count 1 -timeout 30m -parallel 3 ./...

# Without the tests that need X, a browser or an agent, or that are marked slow.
quick: lint
	@scripts/install-tools test
	$(GO) test -short -count 1 -timeout 10m -p 4 -parallel 4 ./...

fmt:
	@scripts/install-tools lint
	$(LINT) fmt ./...

lint: page
	@scripts/install-tools lint
	web/page/node_modules/.bin/vue-tsc --project web/page
	$(LINT) run ./...
	$(LINT) run --build-tags inspect,bench,soak,vm ./...

# The programs that the tests start are built with the same flags.
race: page
	@scripts/install-tools test
	GOFLAGS=-race $(GO) test -count 1 -timeout 90m -p 1 -parallel 2 $(or $(ARGS),./...)

fuzz:
	scripts/fuzz 5m $(ARGS)

soak: page
	@scripts/install-tools test
	GOFLAGS=-tags=soak,inspect $(GO) test -count 1 -timeout 0 -v ./test/soak $(ARGS)

bench: page
	@scripts/install-tools bench
	PATH="$$PATH:$(CURDIR)/.tools/starship/bin:$(CURDIR)/.tools/ttyd/bin" $(GO) test -tags bench -run TestBench -timeout 90m -count 1 -p 1 -v ./test/bench ./runs/... $(ARGS)

# Both programs carry all their files, so the checkout may go afterwards.
install: build
	@scripts/install-tools run
	install -D -t "$(PREFIX)/bin" bin/archy bin/archy-terminal
	install -D -m 644 -t "$(PREFIX)/share/applications" kiosk/system/archipelago.terminal.desktop
	install -D -m 644 assets/icon.png "$(PREFIX)/share/icons/hicolor/256x256/apps/archipelago.terminal.png"

deb: build
	@scripts/install-tools deb
	rm -rf dist
	kiosk/debian/build bin dist

vmtest: page
	@scripts/install-tools vmtest
	$(GO) test -tags vm -timeout 3h -count 1 -v ./test/vmtest $(ARGS)

clean:
	rm -rf bin dist web/page/built/main.*

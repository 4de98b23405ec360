# Tests that draw need a display. On Linux they get one of their own.
ifeq ($(shell uname),Linux)
WITH_DISPLAY := xvfb-run -a -s "-screen 0 1920x1080x24"
endif

PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

# The library shares a world among goroutines. The other tests mostly start programs, which the race detector cannot see into.
RACED := ./ecs/... ./bridge/... ./convert/...
# These simulate small scenes for minutes, which takes the race detector fifteen times as long. They run without it.
LONG_PHYSICS := PyramidStands|TowerStands|TowerOfIceStands|WhatIsKeptEquals|BodiesMoveOverTiles|NothingLeavesAClosedRoom

# Most of the tests' time is the compiler's. With the same flags everywhere, a package is compiled once for the tests,
# for the games that they build in other folders, and for lint. A larger heap spares the compiler a fifth of its work.
test short lint: export GOFLAGS := $(shell go env GOFLAGS) -trimpath '-gcflags=all=-dwarf=false -c=1'
test short lint: export GOGC := 400

.PHONY: test test-raced test-plain short bench lint dist packages

# Every test. lint does the vetting. The two halves share no compiled package, so each can fill the other's idle time.
test: packages
	$(WITH_DISPLAY) $(MAKE) -j2 test-raced test-plain

test-raced:
	go test -vet=off -timeout 14m -race -skip '$(LONG_PHYSICS)' $(RACED)

# tests/verify comes last, or it and package tests would both compile the pinned engine at once.
test-plain:
	go test -vet=off -timeout 14m ./ecs/physics $$(go list ./... | grep -vxF "$$(go list $(RACED) ./tests/verify)")
	go test -vet=off -timeout 14m ./tests/verify

# The quicker tests, for use while working.
short: packages
	$(WITH_DISPLAY) go test -short ./...

# Every benchmark, one package at a time. BENCH=Iterate picks some.
BENCH ?= .
bench: packages
	$(WITH_DISPLAY) go test -p 1 -run '^$$' -bench '$(BENCH)' -benchmem -timeout 1h ./...

# Its linters include go vet. The cache is this checkout's own: a shared one replays findings under another checkout's paths,
# where neither exclusions nor nolint comments apply. It lies outside the checkout, which the tests copy many times.
lint:
	GOLANGCI_LINT_CACHE="$$(go env GOCACHE)-lint$(CURDIR)" golangci-lint run ./...

# The command for each platform, in dist/. It can read only the Go that built it, and older ones.
DIST_GO ?= go$(shell go list -m -f '{{.Version}}' go@latest)
dist:
	@export GOTOOLCHAIN=$(DIST_GO) CGO_ENABLED=0; go version || exit; \
	for platform in $(PLATFORMS); do \
		export GOOS=$${platform%/*} GOARCH=$${platform#*/}; \
		file=dist/molt-$$GOOS-$$GOARCH$$(go env GOEXE); \
		echo $$file; \
		go build -trimpath -buildvcs=auto -ldflags='-s -w' -o $$file ./cmd/molt || exit; \
	done

packages:
	@scripts/install-packages

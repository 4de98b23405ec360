# Tests that draw need a display. On Linux they get one of their own.
ifeq ($(shell uname),Linux)
WITH_DISPLAY := xvfb-run -a -s "-screen 0 1920x1080x24"
endif

PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

.PHONY: test bench lint dist packages

# Every test, under the race detector.
test: packages
	$(WITH_DISPLAY) go test -race -timeout 14m ./...

# Every benchmark, one package at a time. BENCH=Iterate picks some.
BENCH ?= .
bench: packages
	$(WITH_DISPLAY) go test -p 1 -run '^$$' -bench '$(BENCH)' -benchmem -timeout 1h ./...

lint: packages
	go vet ./...
	golangci-lint run ./...

# The command for each platform, in dist/.
dist:
	@for platform in $(PLATFORMS); do \
		export GOOS=$${platform%/*} GOARCH=$${platform#*/}; \
		file=dist/molt-$$GOOS-$$GOARCH$$(go env GOEXE); \
		echo $$file; \
		CGO_ENABLED=0 go build -trimpath -buildvcs=auto -ldflags='-s -w' -o $$file ./cmd/molt || exit; \
	done

packages:
	@scripts/install-packages

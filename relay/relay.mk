# The relay, and the browser app that it serves. The root Makefile includes this; see docs/relay.md.
RELAY_PORT ?= 8787
RELAY_STATE ?= relay/state
# Cloudflare's limit for one static file.
MAX_ASSET := 26214400

.PHONY: relay-build relay relay-lint relay-test relay-bench page page-lint web browser-bench controller-bench

relay-build: relay/dist/worker.js web

# Builds only what is missing, so it needs no network once built. On SIGTERM workerd would wait
# for every room to end, so it is killed instead. Its storage survives that.
relay: relay/dist/worker.js
	@test -f relay/dist/web/index.html || $(MAKE) web
	@mkdir -p $(RELAY_STATE)
	@echo "The relay is at ws://127.0.0.1:$(RELAY_PORT), and the browser app at http://127.0.0.1:$(RELAY_PORT)" >&2
	@cd relay; "$$(node -p 'require("workerd").default')" serve workerd.capnp --experimental \
		--socket-addr http=127.0.0.1:$(RELAY_PORT) --directory-path "state=$(abspath $(RELAY_STATE))" & \
		trap 'kill -KILL $$!; wait; exit' INT TERM HUP; wait $$!

relay-lint: relay/node_modules/.package-lock.json
	cd relay && npm run --silent lint

relay-test: relay/dist/worker.js
	cd relay && npm test --silent

relay-bench: relay/dist/worker.js
	go test ./test/relay -run '^$$' -bench . -benchtime 1x -timeout 1h

# The browser app beside the release's: see docs/performance.md.
browser-bench: relay-build
	go test ./test/browser -run '^$$' -bench . -benchtime 1x -timeout 1h

# From a touch on a phone's controller page to the host's row.
controller-bench: page
	go run ./bench/controller

# The browser app, which every program embeds. It needs only Go.
page:
	GOOS= GOARCH= CGO_ENABLED=0 go run ./internal/page/build

page-lint: relay/node_modules/.package-lock.json
	relay/node_modules/.bin/tsc -p internal/page/src
	relay/node_modules/.bin/oxlint --deny-warnings internal/page/src

# The relay's copy of the page.
web: relay/dist/web/index.html
internal/page/built/site/index.html: page ;
relay/dist/web/index.html: internal/page/built/site/index.html relay/web/_headers
	mkdir -p relay/dist/web
	rm -f relay/dist/web/*
	cp internal/page/built/site/* relay/web/_headers relay/dist/web/
	rm relay/dist/web/controller.html
	@size=$$(($$(cat relay/dist/web/app-*.wasm.gz | wc -c))); \
		echo "The app has $$size of at most $(MAX_ASSET) bytes"; test $$size -le $(MAX_ASSET)

relay/dist/worker.js: relay/node_modules/.package-lock.json $(wildcard relay/src/*.ts) relay/web/_headers
	mkdir -p relay/dist/web
	cd relay && node -p 'JSON.stringify({ headers: fs.readFileSync("web/_headers", "utf8") })' >dist/assets.json
	cd relay && npm run --silent build

relay/node_modules/.package-lock.json: relay/package-lock.json
	cd relay && npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

# The relay, and the browser app that it serves. The root Makefile includes this; see docs/relay.md.
RELAY_PORT ?= 8787
RELAY_STATE ?= relay/state
# Cloudflare's limit for one static file.
MAX_ASSET := 26214400

.PHONY: relay-build relay relay-lint relay-test relay-bench web

relay-build: relay/dist/worker.js web

# Builds only what is missing, so it needs no network once built. On SIGTERM workerd would wait
# for every room to end, so it is killed instead. Its storage survives that.
relay: relay/dist/worker.js
	@test -f relay/dist/web/app.wasm.gz || $(MAKE) web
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

# The page unpacks the app itself, since Cloudflare would not take it unpacked.
web:
	mkdir -p relay/dist/web
	GOOS=js GOARCH=wasm go build -trimpath -ldflags='-s -w' -o relay/dist/app.wasm .
	cp relay/web/* assets/icon.svg relay/dist/web/
	cat "$$(go env GOROOT)/lib/wasm/wasm_exec.js" >relay/dist/web/wasm_exec.js
	gzip -n <relay/dist/app.wasm >relay/dist/web/app.wasm.gz
	@size=$$(($$(wc -c <relay/dist/web/app.wasm.gz))); echo "{\"size\": $$size}" >relay/dist/web/app.json; \
		echo "app.wasm.gz has $$size of at most $(MAX_ASSET) bytes"; test $$size -le $(MAX_ASSET)

relay/dist/worker.js: relay/node_modules/.package-lock.json $(wildcard relay/src/*.ts)
	mkdir -p relay/dist/web
	cd relay && npm run --silent build

relay/node_modules/.package-lock.json: relay/package-lock.json
	cd relay && npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

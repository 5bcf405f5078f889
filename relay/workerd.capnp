# The relay on your own machine. `make relay` starts it; wrangler.json is the same for Cloudflare.
using Workerd = import "/workerd/workerd.capnp";

const config :Workerd.Config = (
  sockets = [(name = "http", address = "127.0.0.1:8787", http = (), service = "site")],
  services = [
    (name = "site", assets = (path = "dist/web", config = embed "dist/assets.json", userWorker = "relay")),
    (name = "relay", worker = .relay),
    (name = "state", disk = (writable = true)),
    # The relay connects to nothing.
    (name = "internet", network = (allow = [])),
  ],
);

const relay :Workerd.Worker = (
  modules = [(name = "worker.js", esModule = embed "dist/worker.js")],
  compatibilityDate = "2026-12-01",
  durableObjectNamespaces = [
    (className = "Room", uniqueKey = "rooms", enableSql = true),
    (className = "Gate", uniqueKey = "gates", enableSql = true),
  ],
  durableObjectStorage = (localDisk = "state"),
  bindings = [
    (name = "ROOMS", durableObjectNamespace = "Room"),
    (name = "GATES", durableObjectNamespace = "Gate"),
    (name = "ADDRESS_HEADER", fromEnvironment = "ADDRESS_HEADER"),
    (name = "MAX_GUESTS", fromEnvironment = "MAX_GUESTS"),
    (name = "MAX_CONNECTIONS_PER_ADDRESS", fromEnvironment = "MAX_CONNECTIONS_PER_ADDRESS"),
    (name = "WRONG_CODES_PER_MINUTE", fromEnvironment = "WRONG_CODES_PER_MINUTE"),
    (name = "ROOM_LIFE_SECONDS", fromEnvironment = "ROOM_LIFE_SECONDS"),
    (name = "HOST_RETURN_SECONDS", fromEnvironment = "HOST_RETURN_SECONDS"),
    (name = "TICKS_PER_MESSAGE", fromEnvironment = "TICKS_PER_MESSAGE"),
  ],
);

// Fetches the app with a progress bar, and starts it as the command line would.

import { files } from "./files.js";
import { touchAsMouse } from "./touch.js";

const cover = document.querySelector("main");
const [bar, status] = [cover.querySelector("progress"), cover.querySelector("p")];

function say(text) {
  status.textContent = text;
  cover.hidden = false;
  bar.hidden = true;
}

async function get(name) {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name} has status ${response.status}`);
  return response;
}

async function download(imports) {
  const [{ size }, response] = await Promise.all([get("app.json").then((r) => r.json()), get("app.wasm.gz")]);
  const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
  let loaded = 0;
  const meter = new TransformStream({
    transform(chunk, out) {
      loaded += chunk.length;
      bar.value = loaded / size;
      status.textContent = loaded < size ? `Loading ${megabytes(loaded)} of ${megabytes(size)} MB` : "Starting…";
      out.enqueue(chunk);
    },
  });
  const wasm = response.body.pipeThrough(meter).pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.instantiateStreaming(new Response(wasm, { headers: { "Content-Type": "application/wasm" } }), imports);
}

/** Browsers offer a wake lock only on a secure page, and drop it whenever the page is hidden. */
function keepAwakeOnRequest() {
  let wanted = false;
  let lock;
  const apply = () => {
    lock?.then((held) => held?.release());
    lock = wanted && !document.hidden ? navigator.wakeLock?.request("screen").catch(() => {}) : undefined;
  };
  document.addEventListener("visibilitychange", apply);
  document.addEventListener("keepawake", (event) => {
    wanted = event.detail;
    apply();
  });
}

/** The warning takes no taps, so it goes by itself. */
function warnOfUnkeptFiles() {
  const warning = document.querySelector("aside");
  let timer;
  files.onUnkept = () => {
    warning.hidden = false;
    clearTimeout(timer);
    timer = setTimeout(() => (warning.hidden = true), 10_000);
  };
}

async function start() {
  if (!globalThis.WebAssembly || !globalThis.DecompressionStream || !document.createElement("canvas").getContext("webgl")) {
    return say("This browser lacks WebAssembly, WebGL or compression streams. Update it, or use another.");
  }
  // Go's runtime takes these if they are there when it loads.
  globalThis.fs = files;
  await import("./wasm_exec.js");
  globalThis.process.cwd = () => "/";
  const go = new globalThis.Go();
  go.argv = ["darkcosmos", "--json", "--data-dir", "/data", "--discovery", "none", "--relay", location.origin];
  if (location.hash.length > 1) go.argv.push(`${location.origin}/#${new URLSearchParams(`code=${location.hash.slice(1, 100)}`).get("code")}`);
  const { instance } = await download(go.importObject);

  addEventListener("hashchange", () => location.reload());
  // Fyne would swallow the keys that reload the page and fill the screen.
  addEventListener("keydown", (event) => /^F\d/.test(event.key) && event.stopPropagation(), true);
  touchAsMouse();
  keepAwakeOnRequest();
  warnOfUnkeptFiles();
  files.onLine = (line) => {
    if (line.includes('"event":"screen"')) cover.hidden = true;
  };
  await go.run(instance);
  say(cover.hidden ? "The game has closed. Reload the page to play again." : files.lastError);
}

start().catch((error) => say(`The game did not load (${error.message}). Check the connection, and reload the page.`));

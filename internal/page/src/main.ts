// Fetches the app with a progress bar, and starts it as the command line would.
import "wasm_exec";
import { connect } from "./app.ts";
import { bridge } from "./bridge.ts";
import { byId, page } from "./dom.ts";
import { files, heard } from "./files.ts";
import { chooseWay } from "./ways.ts";
import { openWorld } from "./world.ts";

const cover = byId("cover");
const bar = byId<HTMLProgressElement>("progress");

function say(text: string): void {
  byId("status").textContent = text;
  page.replaceChildren();
  cover.hidden = false;
  bar.hidden = true;
}

async function showProgress(body: ReadableStream<Uint8Array>): Promise<void> {
  const reader = body.getReader();
  let loaded = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    loaded += chunk.value.length;
    bar.value = loaded / Number(cover.dataset.size);
  }
}

async function download(imports: WebAssembly.Imports): Promise<WebAssembly.Instance> {
  let response = await fetch(cover.dataset.app ?? "");
  if (!response.ok || !response.body) throw new Error(`the app has status ${response.status}`);
  // A host sends the app as gzip that the browser unpacks. A relay only has files, and redirects to the packed one.
  if (response.url.endsWith(".gz")) {
    const unpacked = response.body.pipeThrough(new DecompressionStream("gzip"));
    response = new Response(unpacked, { headers: { "Content-Type": "application/wasm" } });
  }
  showProgress(response.clone().body!).catch(() => {}); // the original fails too, and says why
  return (await WebAssembly.instantiateStreaming(response, imports)).instance;
}

/** The warning takes no taps, so it goes by itself. */
function warnOfUnkeptFiles(): void {
  const warning = byId("unkept");
  let timer = 0;
  heard.unkept = () => {
    warning.hidden = false;
    clearTimeout(timer);
    timer = setTimeout(() => (warning.hidden = true), 10_000);
  };
}

const LACKING = "This browser lacks WebAssembly, WebGL or compression streams. Update it, or use another.";

async function start(): Promise<void> {
  await chooseWay();
  if (!globalThis.WebAssembly || !globalThis.DecompressionStream) return say(LACKING);
  Object.assign(globalThis, { fs: files, darkcosmos: bridge });
  process.cwd = () => "/";
  const go = new Go();
  go.argv = ["darkcosmos", "--json", "--data-dir", "/data", "--discovery", "none"];
  const downloading = download(go.importObject);
  if (!openWorld()) return say(LACKING);
  const instance = await downloading;
  addEventListener("hashchange", () => location.reload());
  warnOfUnkeptFiles();
  await go.run(instance);
  connect();
  say(cover.hidden ? "The game has closed. Reload the page to play again." : heard.lastError);
}

start().catch((error: Error) => say(`The game did not load (${error.message}). Check the connection, and reload the page.`));

// The part of Node's fs that Go's js/wasm port calls, so that the app keeps its files as it does
// anywhere. All are in memory. Those that matter later are also in localStorage, where that works.

/** Settings, profile, tickets and saved runs. Replays and logs would fill the quota. */
const KEPT = /\.toml$|^\/data\/saves\/[^/]*\.dcsave$/;
const PREFIX = "darkcosmos.1:";
const constants = { O_WRONLY: 1, O_RDWR: 2, O_CREAT: 64, O_EXCL: 128, O_TRUNC: 512, O_APPEND: 1024, O_DIRECTORY: 65536 };

/** By path: { bytes, size, modified }, with no bytes for a folder. */
const nodes = new Map([["/", { size: 0, modified: 0 }]]);
/** By descriptor: { node, at, append }. */
const opened = new Map();
let lastDescriptor = 2;

function fail(code) {
  throw Object.assign(new Error(code), { code });
}

const parentOf = (path) => path.slice(0, path.lastIndexOf("/")) || "/";
const find = (path) => nodes.get(path) ?? fail("ENOENT");
const handle = (descriptor) => opened.get(descriptor) ?? fail("EBADF");
const namesIn = (folder) => [...nodes.keys()].filter((p) => p !== "/" && parentOf(p) === folder).map((p) => p.split("/").at(-1));

function create(path, bytes) {
  find(parentOf(path));
  return nodes.set(path, { bytes, size: bytes?.length ?? 0, modified: Date.now() }).get(path);
}

/** The app replaces each kept file by a rename, so that is when one is stored. */
function store(path, node) {
  if (!KEPT.test(path)) return;
  try {
    if (node) localStorage.setItem(PREFIX + path, Array.from(node.bytes.subarray(0, node.size), (b) => String.fromCharCode(b)).join(""));
    else localStorage.removeItem(PREFIX + path);
  } catch (error) {
    if (error.name === "QuotaExceededError") fail("ENOSPC");
    files.onUnkept();
  }
}

function restore(key, text) {
  if (!key?.startsWith(PREFIX)) return;
  const path = key.slice(PREFIX.length);
  if (text === null) return void nodes.delete(path);
  for (let folder = parentOf(path); !nodes.has(folder); folder = parentOf(folder)) nodes.set(folder, { size: 0, modified: 0 });
  create(path, Uint8Array.from(text, (c) => c.charCodeAt(0)));
}

try {
  for (const [key, text] of Object.entries(localStorage)) restore(key, text);
  addEventListener("storage", (event) => restore(event.key, event.newValue)); // another tab's
} catch {
  // Storage is switched off. The first file that is not kept says so.
}

function describe({ bytes, size, modified }) {
  const mode = bytes ? 0o100600 : 0o040700;
  const times = { atimeMs: modified, mtimeMs: modified, ctimeMs: modified };
  return { dev: 0, ino: 0, nlink: 1, uid: 0, gid: 0, rdev: 0, blksize: 4096, blocks: 0, mode, size, ...times, isDirectory: () => !bytes };
}

const streams = { 1: { decoder: new TextDecoder(), text: "" }, 2: { decoder: new TextDecoder(), text: "" } };

function print(descriptor, bytes) {
  const stream = streams[descriptor];
  const lines = (stream.text + stream.decoder.decode(bytes, { stream: true })).split("\n");
  stream.text = lines.pop();
  for (const line of lines) {
    console.log(line);
    if (descriptor === 1) files.onLine(line);
    else files.lastError = line;
  }
  return bytes.length;
}

const calls = {
  stat: (path) => describe(find(path)),
  lstat: (path) => describe(find(path)),
  fstat: (descriptor) => describe(handle(descriptor).node),
  readdir: (path) => (find(path).bytes ? fail("ENOTDIR") : namesIn(path)),
  mkdir: (path) => (nodes.has(path) ? fail("EEXIST") : void create(path)),
  rmdir: (path) => (calls.readdir(path).length > 0 ? fail("ENOTEMPTY") : void nodes.delete(path)),
  close: (descriptor) => void opened.delete(descriptor),
  fsync: () => undefined,
  open(path, flags) {
    if (flags & constants.O_EXCL && nodes.has(path)) fail("EEXIST");
    const node = flags & constants.O_CREAT && !nodes.has(path) ? create(path, new Uint8Array()) : find(path);
    if (flags & constants.O_TRUNC) node.size = 0;
    opened.set(++lastDescriptor, { node, at: 0, append: flags & constants.O_APPEND });
    return lastDescriptor;
  },
  read(descriptor, buffer, offset, length, position) {
    const file = handle(descriptor);
    const at = position ?? file.at;
    const bytes = (file.node.bytes ?? fail("EISDIR")).subarray(at, Math.min(at + length, file.node.size));
    buffer.set(bytes, offset);
    if (position === null) file.at += bytes.length;
    return bytes.length;
  },
  write(descriptor, buffer, offset, length, position) {
    const bytes = buffer.subarray(offset, offset + length);
    if (descriptor in streams) return print(descriptor, bytes);
    const file = handle(descriptor);
    const { node } = file;
    const at = file.append ? node.size : (position ?? file.at);
    if (at + length > node.bytes.length) {
      const larger = new Uint8Array(2 * (at + length));
      larger.set(node.bytes);
      node.bytes = larger;
    }
    node.bytes.set(bytes, at);
    Object.assign(node, { size: Math.max(node.size, at + length), modified: Date.now() });
    if (position === null) file.at = at + length;
    return length;
  },
  rename(from, to) {
    store(to, find(from));
    nodes.set(to, find(from));
    calls.unlink(from);
  },
  unlink(path) {
    if (!find(path).bytes) fail("EISDIR");
    nodes.delete(path);
    store(path);
  },
};

/**
 * onLine hears each line of standard output, and lastError is the latest of standard error.
 * onUnkept hears that storage is switched off, so that a file lasts only for this visit. A full one fails the write.
 */
export const files = { constants, writeSync: print, onLine() {}, onUnkept() {}, lastError: "" };

for (const [name, call] of Object.entries(calls)) {
  files[name] = (...args) => {
    const callback = args.pop();
    let result;
    try {
      result = call(...args.map((arg) => (typeof arg === "string" ? arg.replace(/(.)\/+$/, "$1") : arg)));
    } catch (error) {
      return callback(error);
    }
    callback(null, result);
  };
}

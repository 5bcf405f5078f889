// The part of Node's fs that Go's js/wasm port calls, so that the app keeps its files as it does
// anywhere. All are in memory. Those that matter later are also in localStorage, where that works.

/** Settings, profile, tickets, gamepad mappings and saved runs. Replays and logs would fill the quota. */
const KEPT = /\.toml$|^\/data\/gamecontrollerdb\.txt$|^\/data\/saves\/[^/]*\.dcsave$/;
/** A released format: this and the path are the key, and the value has a character for each byte. */
const PREFIX = "darkcosmos.1:";

const constants = { O_WRONLY: 1, O_RDWR: 2, O_CREAT: 64, O_EXCL: 128, O_TRUNC: 512, O_APPEND: 1024, O_DIRECTORY: 65536 };

/** A file, or with no bytes a folder. */
interface Entry {
  bytes?: Uint8Array;
  size: number;
  modified: number;
}

const entries = new Map<string, Entry>([["/", { size: 0, modified: 0 }]]);
const opened = new Map<number, { entry: Entry; at: number; append: boolean }>();
let lastDescriptor = 2;

/**
 * lastError is the latest line of standard error. unkept hears that storage is switched off, so that a file lasts
 * only for this visit. A full one fails the write.
 */
export const heard = { lastError: "", unkept() {} };

function fail(code: string): never {
  throw Object.assign(new Error(code), { code });
}

const parentOf = (path: string) => path.slice(0, path.lastIndexOf("/")) || "/";
const find = (path: string) => entries.get(path) ?? fail("ENOENT");
const handle = (descriptor: number) => opened.get(descriptor) ?? fail("EBADF");

function namesIn(folder: string): string[] {
  if (find(folder).bytes) fail("ENOTDIR");
  const inside = [...entries.keys()].filter((path) => path !== "/" && parentOf(path) === folder);
  return inside.map((path) => path.slice(path.lastIndexOf("/") + 1));
}

function create(path: string, bytes?: Uint8Array): Entry {
  find(parentOf(path));
  const entry = { bytes, size: bytes?.length ?? 0, modified: Date.now() };
  entries.set(path, entry);
  return entry;
}

function asText(bytes: Uint8Array): string {
  const piece = 4096; // a call takes only so many arguments
  let text = "";
  for (let at = 0; at < bytes.length; at += piece) text += String.fromCharCode(...bytes.subarray(at, at + piece));
  return text;
}

/** The app replaces each kept file by a rename, so that is when one is stored. */
function store(path: string, entry?: Entry): void {
  if (!KEPT.test(path)) return;
  try {
    if (entry?.bytes) localStorage.setItem(PREFIX + path, asText(entry.bytes.subarray(0, entry.size)));
    else localStorage.removeItem(PREFIX + path);
  } catch (error) {
    if ((error as Error).name === "QuotaExceededError") fail("ENOSPC");
    heard.unkept();
  }
}

function restore(key: string | null, text: string | null): void {
  if (!key?.startsWith(PREFIX)) return;
  const path = key.slice(PREFIX.length);
  if (text === null) return void entries.delete(path);
  for (let folder = parentOf(path); !entries.has(folder); folder = parentOf(folder)) {
    entries.set(folder, { size: 0, modified: 0 });
  }
  create(path, new Uint8Array(text.length).map((_, i) => text.charCodeAt(i)));
}

try {
  for (const [key, text] of Object.entries<string>(localStorage)) restore(key, text);
  addEventListener("storage", (event) => restore(event.key, event.newValue)); // another tab's
} catch {
  // Storage is switched off. The first file that is not kept says so.
}

function describe({ bytes, size, modified }: Entry) {
  const mode = bytes ? 0o100600 : 0o040700;
  const times = { atimeMs: modified, mtimeMs: modified, ctimeMs: modified };
  const constant = { dev: 0, ino: 0, nlink: 1, uid: 0, gid: 0, rdev: 0, blksize: 4096, blocks: 0 };
  return { ...constant, ...times, mode, size, isDirectory: () => !bytes };
}

const streams = new Map([1, 2].map((descriptor) => [descriptor, { decoder: new TextDecoder(), text: "" }]));

function print(descriptor: number, bytes: Uint8Array): number {
  const stream = streams.get(descriptor) ?? fail("EBADF");
  const lines = (stream.text + stream.decoder.decode(bytes, { stream: true })).split("\n");
  stream.text = lines.pop() ?? "";
  for (const line of lines) {
    console.log(line);
    if (descriptor === 2) heard.lastError = line;
  }
  return bytes.length;
}

function unlink(path: string): void {
  if (!find(path).bytes) fail("EISDIR");
  entries.delete(path);
  store(path);
}

const calls = {
  stat: (path: string) => describe(find(path)),
  lstat: (path: string) => describe(find(path)),
  fstat: (descriptor: number) => describe(handle(descriptor).entry),
  readdir: namesIn,
  mkdir: (path: string) => (entries.has(path) ? fail("EEXIST") : void create(path)),
  rmdir: (path: string) => (namesIn(path).length > 0 ? fail("ENOTEMPTY") : void entries.delete(path)),
  close: (descriptor: number) => void opened.delete(descriptor),
  fsync: () => undefined,
  unlink,

  open(path: string, flags: number): number {
    if (flags & constants.O_EXCL && entries.has(path)) fail("EEXIST");
    const entry = flags & constants.O_CREAT && !entries.has(path) ? create(path, new Uint8Array()) : find(path);
    if (flags & constants.O_TRUNC) entry.size = 0;
    opened.set(++lastDescriptor, { entry, at: 0, append: !!(flags & constants.O_APPEND) });
    return lastDescriptor;
  },

  read(descriptor: number, buffer: Uint8Array, offset: number, length: number, position: number | null): number {
    const file = handle(descriptor);
    const at = position ?? file.at;
    const bytes = (file.entry.bytes ?? fail("EISDIR")).subarray(at, Math.min(at + length, file.entry.size));
    buffer.set(bytes, offset);
    if (position === null) file.at += bytes.length;
    return bytes.length;
  },

  write(descriptor: number, buffer: Uint8Array, offset: number, length: number, position: number | null): number {
    const bytes = buffer.subarray(offset, offset + length);
    if (streams.has(descriptor)) return print(descriptor, bytes);
    const file = handle(descriptor);
    const { entry } = file;
    const at = file.append ? entry.size : (position ?? file.at);
    let room = entry.bytes ?? fail("EISDIR");
    if (at + length > room.length) {
      const larger = new Uint8Array(2 * (at + length));
      larger.set(room);
      room = larger;
    }
    room.set(bytes, at);
    Object.assign(entry, { bytes: room, size: Math.max(entry.size, at + length), modified: Date.now() });
    if (position === null) file.at = at + length;
    return length;
  },

  rename(from: string, to: string): void {
    store(to, find(from));
    entries.set(to, find(from));
    unlink(from);
  },
};

/** Gives a call Node's shape, in which the last argument takes the result. */
function withCallback(call: (...args: never[]) => unknown) {
  return (...args: unknown[]) => {
    const callback = args.pop() as (error: unknown, result?: unknown) => void;
    const cleaned = args.map((arg) => (typeof arg === "string" ? arg.replace(/(.)\/+$/, "$1") : arg));
    let result;
    try {
      result = call(...(cleaned as never[]));
    } catch (error) {
      return callback(error);
    }
    callback(null, result);
  };
}

export const files = {
  constants,
  writeSync: print,
  ...Object.fromEntries(Object.entries(calls).map(([name, call]) => [name, withCallback(call)])),
};

// Starts the built relay on workerd, on loopback, and connects to it as the app does.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import workerd from "workerd";
import { WebSocket } from "ws";

export class Relay {
  port = 0;
  log = "";
  state = mkdtempSync(join(tmpdir(), "relay-"));
  #peers = [];

  /** Starts a relay that lasts as long as the test. */
  static async start(t, env = {}) {
    const relay = new Relay();
    relay.env = env;
    t.after(async () => {
      for (const peer of relay.#peers) peer.socket.terminate();
      await relay.kill();
      rmSync(relay.state, { recursive: true });
    });
    await relay.run();
    return relay;
  }

  async run() {
    const args = ["serve", "workerd.capnp", "--experimental", `-shttp=127.0.0.1:${this.port}`, `-dstate=${this.state}`, "--control-fd=3"];
    const options = { cwd: new URL("..", import.meta.url), env: this.env, stdio: ["ignore", "ignore", "pipe", "pipe"] };
    this.process = spawn(workerd.default, args, options);
    this.exited = once(this.process, "exit");
    this.process.stderr.on("data", (text) => (this.log += text));
    const failed = this.exited.then(() => Promise.reject(new Error(`workerd ended: ${this.log}`)));
    const [line] = await Promise.race([once(this.process.stdio[3], "data"), failed]);
    this.port = JSON.parse(String(line).split("\n")[0]).port;
  }

  async kill() {
    this.process.kill("SIGKILL");
    await this.exited;
  }

  /** from is the loopback address to connect from. */
  connect(path, { secret, from, headers } = {}) {
    const url = `ws://127.0.0.1:${this.port}/mp/${path}`;
    const peer = new Peer(new WebSocket(url, secret ? ["host", secret] : [], { localAddress: from, headers }));
    this.#peers.push(peer);
    return peer;
  }

  /** Opens a room. The peer has the fields of its welcome. */
  async host(options) {
    const host = this.connect("room/new", options);
    return Object.assign(host, await host.next());
  }

  /** Joins a host's room. The peer has the fields of its welcome, and of what the host is told. */
  async guest(host, options) {
    const guest = this.connect(`room/${host.code}`, options);
    return Object.assign(guest, await guest.next(), await host.next());
  }
}

class Peer {
  #inbox = [];
  #wake = () => {};

  constructor(socket) {
    this.socket = socket;
    const add = (item) => {
      this.#inbox.push(item);
      this.#wake();
    };
    socket.on("message", (data, binary) => {
      const item = binary ? data : String(data) === "pong" ? "pong" : JSON.parse(data);
      if (item.type === "check") socket.send(`seen ${item.word}`);
      else if (item.type === "closing") this.#hangUp(item);
      else add(item);
    });
    socket.on("close", (code, reason) => add({ closed: `${code} ${reason}` }));
    socket.on("error", () => {}); // a close follows
  }

  /** The close frame follows at once, but the end of TCP may not. */
  #hangUp(closing) {
    this.closing = closing;
    const poll = setInterval(() => this.socket.readyState !== WebSocket.OPEN && this.socket.terminate(), 10);
    this.socket.once("close", () => clearInterval(poll));
  }

  send(data) {
    this.socket.send(data);
  }

  /** The next frame: a Buffer, a control message, or { closed }. */
  async next() {
    if (this.#inbox.length === 0) {
      await new Promise((resolve, reject) => {
        this.#wake = resolve;
        setTimeout(() => reject(new Error("nothing arrived within 20 s")), 20_000).unref();
      });
    }
    return this.#inbox.shift();
  }

  /** Skips to the close, and returns its code and reason. */
  async closed() {
    for (;;) {
      const { closed } = await this.next();
      if (closed) return closed;
    }
  }
}

function u32(n) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32LE(n);
  return bytes;
}

/** Part of a host's frame. */
export function segment(guests, data) {
  return Buffer.concat([Buffer.of(guests.length), ...guests.map((guest) => u32(guest.id)), u32(data.length), Buffer.from(data)]);
}

/** A guest's frame as its host gets it. */
export function stamped(guest, data) {
  return Buffer.concat([u32(guest.id), Buffer.from(data)]);
}

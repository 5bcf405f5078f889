// The socket to the host. It dials again by itself until it is hung up, and rests while the page is hidden.
import type { Order, Reply } from "./messages.ts";

// In milliseconds. The host repeats its screen every 250, and lets go of a stick that it has not heard for 350.
const PULSE = 100;
const QUIET = 1000;
const DEAD = 4000;
const REDIAL = 500;

export interface Listener {
  opened(): void;
  heard(reply: Reply): void;
  /** Called on each pulse, with how long the host has been quiet if that is too long, and otherwise 0. */
  pulse(quiet: number): void;
}

let listener: Listener;
let socket: WebSocket | undefined;
let wanted = false;
let heardAt = 0;
let dialledAt = -Infinity;

function drop(): void {
  socket?.close();
  socket = undefined;
}

function open(): void {
  drop();
  dialledAt = performance.now();
  const own = new WebSocket(`${location.protocol.replace("http", "ws")}//${location.host}/controller/socket`);
  socket = own;
  own.addEventListener("open", () => socket === own && listener.opened());
  own.addEventListener("close", () => socket === own && drop());
  own.addEventListener("message", (event: MessageEvent<string>) => {
    if (socket !== own) return;
    heardAt = performance.now();
    listener.heard(JSON.parse(event.data) as Reply);
  });
}

export function dial(): void {
  wanted = true;
  heardAt = performance.now();
  if (!document.hidden) open();
}

export function hangUp(): void {
  wanted = false;
  drop();
}

/** An order that finds no link is lost, since it would be stale by the time that there is one. */
export function send(order: Order): void {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(order));
}

function pulse(): void {
  if (!wanted || document.hidden) return;
  const now = performance.now();
  if (socket ? now - Math.max(heardAt, dialledAt) > DEAD : now - dialledAt > REDIAL) open();
  listener.pulse(now - heardAt > QUIET ? now - heardAt : 0);
}

export function watchLink(to: Listener): void {
  listener = to;
  setInterval(pulse, PULSE);
  // A phone that locks says so, and its ship is parked at once.
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) drop();
    else if (wanted) dial();
  });
  addEventListener("pagehide", drop);
}

// The runtime queues without limit for a socket that is not read, and a hibernatable one's
// bufferedAmount stays 0. So a member is sent a random word now and then, and must echo it.

import { MAX_BACKLOG } from "./limits.ts";

/** Bytes are counted ahead in steps, so that the count is rarely stored and hibernation loses none. */
const STEP = 32 << 10;
const CHECK_AT = 4 * STEP;
/** What a queued frame costs beyond its bytes. */
const FRAME_COST = 64;

export interface Backlog {
  /** At least the bytes that may still be unread. */
  bytes: number;
  check?: { word: string; bytes: number };
}

export interface Reader {
  socket: WebSocket;
  backlog: Backlog;
  /** The part of backlog.bytes that is not sent yet. */
  ahead: number;
}

/** Sends a frame unless too much is unread. "counted" means that the backlog must be stored. */
export function deliver(reader: Reader, frame: string | Uint8Array): "sent" | "counted" | "too_slow" {
  const { socket, backlog } = reader;
  reader.ahead -= frame.length + FRAME_COST;
  const steps = Math.max(0, Math.ceil(-reader.ahead / STEP));
  reader.ahead += steps * STEP;
  backlog.bytes += steps * STEP;
  if (backlog.bytes > MAX_BACKLOG) return "too_slow";
  socket.send(frame);
  if (backlog.check || backlog.bytes < CHECK_AT) return steps > 0 ? "counted" : "sent";
  backlog.check = { word: crypto.randomUUID(), bytes: backlog.bytes - reader.ahead };
  socket.send(JSON.stringify({ type: "check", word: backlog.check.word }));
  return "counted";
}

/** Takes an echo, and reports whether it is the right one. */
export function confirm({ backlog }: Reader, word: string): boolean {
  if (backlog.check?.word !== word) return false;
  backlog.bytes -= backlog.check.bytes;
  delete backlog.check;
  return true;
}

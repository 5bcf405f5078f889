import type { Gate } from "./gate.ts";
import type { Room } from "./room.ts";

/** Holds the game's largest message, 64 KiB, with room to spare. */
export const MAX_FRAME = 128 << 10;
export const MAX_LISTING = 1024;
/** What may wait for a member that does not read: minutes of rows, or two seconds of a state. */
export const MAX_BACKLOG = 1 << 20;
/** A device sends at most 60 frames a second. The burst is what ten seconds of outage pile up. */
export const FRAMES = { perSecond: 120, burst: 600 };
export const HOST_BYTES = { perSecond: 1 << 20, burst: 4 << 20 };
export const GUEST_BYTES = { perSecond: 32 << 10, burst: 256 << 10 };

/** A host that leaves a probe unanswered for this long loses its room to the next claim. */
export const PROBE_MS = 1000;

/** The limits that an operator can set, each by a variable of that name. */
const DEFAULTS = {
  /** Three pilots, 32 spectators, and some who are reconnecting. */
  MAX_GUESTS: 40,
  /** A LAN party shares one address. */
  MAX_CONNECTIONS_PER_ADDRESS: 256,
  WRONG_CODES_PER_MINUTE: 20,
  ROOM_LIFE_SECONDS: 12 * 3600,
  /** Longer than the two minutes for which guests keep asking. */
  HOST_RETURN_SECONDS: 150,
  /** What the relay asks devices to pack into a frame. Each incoming frame is billed. */
  TICKS_PER_MESSAGE: 2,
};

export type Limits = typeof DEFAULTS;

export type Env = Partial<Record<keyof Limits, string | number | null>> & {
  ROOMS: DurableObjectNamespace<Room>;
  GATES: DurableObjectNamespace<Gate>;
  /** The header in which a trusted proxy names the client. Without one the socket's peer counts. */
  ADDRESS_HEADER?: string | null;
};

export function limitsOf(env: Env): Limits {
  const limits = { ...DEFAULTS };
  for (const name of Object.keys(limits) as (keyof Limits)[]) {
    limits[name] = Number(env[name] ?? limits[name]);
    if (!Number.isInteger(limits[name]) || limits[name] < 1) {
      throw new Error(`${name} must be a whole number above 0, not "${env[name]}".`);
    }
  }
  return limits;
}

/** A token bucket, as plain data so that it can be stored. The zero value is full. */
export interface Bucket {
  used: number;
  at: number;
}

/** Takes from a bucket, and returns what is left, which is below 0 once it is overdrawn. */
export function take(bucket: Bucket, rate: { perSecond: number; burst: number }, amount: number): number {
  const now = Date.now();
  bucket.used = Math.max(0, bucket.used - (Math.max(0, now - bucket.at) * rate.perSecond) / 1000) + amount;
  bucket.at = now;
  return rate.burst - bucket.used;
}

// What the relay and the app say to each other. internal/websock/relay/frame.go is the other side.
//
// The relay's text frames are JSON with a "type", or "pong". The app's are "ping", "seen WORD", and
// the host's "list LISTING" and "here", which answers a probe. Binary frames carry game bytes, which
// the relay never reads. Numbers are little-endian.
//
//   guest to relay   bytes
//   relay to host    guest id (4), bytes
//   host to relay    any number of: count (1), that many guest ids (4 each), length (4), bytes
//                    A length of 0 closes those guests.
//   relay to guest   the bytes of one host frame that were addressed to it, joined

export const VERSION = 1;

/** Close codes. The name is sent as the close reason. Neither ever changes. */
export const CLOSE = {
  version: 4000,
  unknown_code: 4001,
  room_full: 4002,
  host_away: 4003,
  host_left: 4004,
  dropped_by_host: 4005,
  wrong_secret: 4006,
  replaced: 4007,
  too_large: 4008,
  too_fast: 4009,
  too_slow: 4010,
  room_expired: 4011,
  too_many_connections: 4012,
  too_many_guesses: 4013,
  bad_frame: 4014,
  held: 4015,
} as const;

export type Reason = keyof typeof CLOSE;

/** A host that closes with this code ends its room. After any other it, or a successor, may come back. */
export const GOODBYE = 1000;

export function close(socket: WebSocket, reason: Reason): void {
  if (socket.readyState !== WebSocket.OPEN) return;
  // A browser reports a close only once TCP has ended, which the runtime can put off for seconds.
  socket.send(JSON.stringify({ type: "closing", reason, version: VERSION }));
  socket.close(CLOSE[reason], reason);
}

/** Answers keep-alives without waking the object. */
export function answerPings(state: DurableObjectState): void {
  state.setWebSocketAutoResponse(new WebSocketRequestResponsePair("ping", "pong"));
}

/** Completes an upgrade. A browser gives up unless one of the subprotocols that it offered is chosen. */
export function upgraded(request: Request, webSocket: WebSocket): Response {
  const headers: HeadersInit = secretOf(request) === undefined ? {} : { "Sec-WebSocket-Protocol": "host" };
  return new Response(null, { status: 101, webSocket, headers });
}

/** A returning host offers the subprotocols "host" and its secret, which keeps that out of URL logs. */
export function secretOf(request: Request): string | undefined {
  return /^host, *(\S+)$/.exec(request.headers.get("Sec-WebSocket-Protocol") ?? "")?.[1];
}

/** One spell of hosting, and which of its connections this is. The app of release 1.0.0 names neither. */
export interface Holder {
  name: string;
  round: number;
}

export function holderOf({ searchParams }: URL): Holder | undefined {
  const name = searchParams.get("holder")?.slice(0, 32);
  return name ? { name, round: Number(searchParams.get("round")) || 0 } : undefined;
}

export function stamp(id: number, frame: ArrayBuffer): Uint8Array {
  const stamped = new Uint8Array(4 + frame.byteLength);
  new DataView(stamped.buffer).setUint32(0, id, true);
  stamped.set(new Uint8Array(frame), 4);
  return stamped;
}

export interface Segment {
  to: Set<number>;
  bytes: Uint8Array;
}

/** Splits a host's frame, or returns nothing if it is cut short. */
export function segments(frame: ArrayBuffer): Segment[] | undefined {
  const view = new DataView(frame);
  const all: Segment[] = [];
  for (let at = 0; at < frame.byteLength; ) {
    const start = at + 1 + 4 * view.getUint8(at) + 4;
    if (start > frame.byteLength) return undefined;
    const length = view.getUint32(start - 4, true);
    if (start + length > frame.byteLength) return undefined;
    const to = new Set<number>();
    for (at++; at < start - 4; at += 4) to.add(view.getUint32(at, true));
    all.push({ to, bytes: new Uint8Array(frame, start, length) });
    at = start + length;
  }
  return all;
}

export function join(parts: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

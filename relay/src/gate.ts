import { DurableObject } from "cloudflare:workers";
import { type Bucket, type Env, type Limits, MAX_BACKLOG, limitsOf, take } from "./limits.ts";
import { type Reason, answerPings, close, upgraded } from "./protocol.ts";

/** A connection that has been on its way to a room for this long has failed. */
const PENDING_MS = 10_000;
/** Counting asks every room, so an address at its limit cannot cause it more often than this. */
const RECOUNT_MS = 1000;
/** A watcher pings every 20 s. */
const WATCHER_SILENCE_MS = 60_000;

interface Stored {
  format: 1;
  /** Connections by room code. Rooms do not report who leaves, so these are too high until a recount. */
  held: Record<string, number>;
  wrongCodes: Bucket;
  /** By room code. */
  listings: Record<string, string>;
}

interface Watcher {
  since: number;
  sent: number;
}

/** One public address: its connections, its wrong codes, and the rooms listed to it. */
export class Gate extends DurableObject<Env> {
  readonly #limits: Limits;
  #stored: Stored;
  /** When each connection that is on its way to a room set out. */
  #pending: number[] = [];
  #recounted = { at: 0, done: Promise.resolve() };

  constructor(state: DurableObjectState, env: Env) {
    super(state, env);
    this.#limits = limitsOf(env);
    this.#stored = state.storage.kv.get<Stored>("gate") ?? empty();
    answerPings(state);
  }

  /** Lets a connection go on to a room, or to a new one. Either admitted or refused must follow. */
  async enter(code?: string): Promise<Reason | undefined> {
    if (this.#full()) await this.#recount();
    if (this.#full()) return "too_many_connections";
    // A room that this address has been in is no guess, so one guesser cannot lock a party out of it.
    if (code && !(code in this.#stored.held) && this.#guess(0) < 1) return "too_many_guesses";
    this.#pending.push(Date.now());
    return undefined;
  }

  async admitted(code: string): Promise<void> {
    this.#pending.shift();
    this.#stored.held[code] = (this.#stored.held[code] ?? 0) + 1;
    await this.#save();
  }

  async refused(wrongCode: boolean): Promise<void> {
    this.#pending.shift();
    if (!wrongCode) return;
    this.#guess(1);
    await this.#save();
  }

  /** Sets a room's listing, or with none removes it. */
  async list(code: string, listing?: string): Promise<void> {
    if (this.#stored.listings[code] === listing) return;
    if (listing === undefined) delete this.#stored.listings[code];
    else this.#stored.listings[code] = listing;
    const nearby = this.#nearby();
    for (const watcher of this.ctx.getWebSockets()) {
      // A watcher just connects again, so it is not asked whether it has read all this.
      const { since, sent } = watcher.deserializeAttachment() as Watcher;
      if (sent > MAX_BACKLOG) close(watcher, "too_slow");
      if (watcher.readyState !== WebSocket.OPEN) continue;
      watcher.send(nearby);
      watcher.serializeAttachment({ since, sent: sent + nearby.length });
    }
    await this.#save();
  }

  /** Accepts a watcher, which gets the listings now and whenever they change. */
  override async fetch(request: Request): Promise<Response> {
    if (this.#full()) await this.#recount();
    if (this.#full()) return new Response("too_many_connections");
    const { 0: theirs, 1: ours } = new WebSocketPair();
    this.ctx.acceptWebSocket(ours);
    ours.serializeAttachment({ since: Date.now(), sent: 0 });
    ours.send(this.#nearby());
    return upgraded(request, theirs);
  }

  override webSocketMessage(watcher: WebSocket): void {
    close(watcher, "bad_frame");
  }

  /** Every room that the address was in has ended by now. */
  override async alarm(): Promise<void> {
    this.#stored = empty();
    await this.ctx.storage.deleteAll();
  }

  #nearby(): string {
    const rooms = Object.entries(this.#stored.listings).map(([code, listing]) => ({ code, listing }));
    return JSON.stringify({ type: "nearby", rooms: rooms.slice(0, 64) });
  }

  #guess(count: number): number {
    const perMinute = this.#limits.WRONG_CODES_PER_MINUTE;
    return take(this.#stored.wrongCodes, { perSecond: perMinute / 60, burst: perMinute }, count);
  }

  #full(): boolean {
    this.#pending = this.#pending.filter((at) => Date.now() - at < PENDING_MS);
    const held = Object.values(this.#stored.held).reduce((sum, count) => sum + count, 0);
    return held + this.#pending.length + this.ctx.getWebSockets().length >= this.#limits.MAX_CONNECTIONS_PER_ADDRESS;
  }

  #recount(): Promise<void> {
    if (Date.now() - this.#recounted.at >= RECOUNT_MS) this.#recounted = { at: Date.now(), done: this.#askRooms() };
    return this.#recounted.done;
  }

  async #askRooms(): Promise<void> {
    for (const watcher of this.ctx.getWebSockets()) {
      const heard = this.ctx.getWebSocketAutoResponseTimestamp(watcher)?.getTime() ?? (watcher.deserializeAttachment() as Watcher).since;
      if (Date.now() - heard > WATCHER_SILENCE_MS) close(watcher, "too_slow");
    }
    const { held } = this.#stored;
    await Promise.all(
      Object.entries(held).map(async ([code, before]) => {
        const count = await this.env.ROOMS.getByName(code).count(this.ctx.id.toString());
        // Those admitted during the question are kept.
        held[code] = count + (held[code] ?? before) - before;
        if (held[code] <= 0) delete held[code];
      }),
    );
    await this.#save();
  }

  async #save(): Promise<void> {
    this.ctx.storage.kv.put("gate", this.#stored);
    await this.ctx.storage.setAlarm(Date.now() + (this.#limits.ROOM_LIFE_SECONDS + 60) * 1000);
  }
}

function empty(): Stored {
  return { format: 1, held: {}, wrongCodes: { used: 0, at: 0 }, listings: {} };
}

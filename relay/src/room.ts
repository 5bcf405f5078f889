import { DurableObject } from "cloudflare:workers";
import { type Backlog, type Reader, confirm, deliver } from "./backlog.ts";
import { hash, randomHex } from "./hash.ts";
import { type Bucket, type Env, FRAMES, GUEST_BYTES, HOST_BYTES, type Limits, MAX_FRAME, MAX_LISTING, PROBE_MS, limitsOf, take } from "./limits.ts";
import { GOODBYE, type Holder, type Reason, answerPings, close, holderOf, join, secretOf, segments, stamp, upgraded } from "./protocol.ts";

const HOST = 0;

/** All that a room stores. It outlasts a restart of the relay, which sockets do not. */
interface Stored {
  format: 1;
  code: string;
  secretHash: string;
  /** Hides a guest's address from the host, who learns only which guests share one. */
  salt: string;
  endsAt: number;
  /** The Gate of the host's address. */
  gate: string;
  listed: boolean;
  /** When the host was found to be away. */
  awaySince?: number;
}

/** Rides on a socket, and so outlasts hibernation. */
interface Attachment {
  id: number;
  gate: string;
  backlog: Backlog;
  /** The host's only: the newest guest's id, when it was last known to be there, and its listing. */
  lastId?: number;
  heard?: number;
  listing?: string;
  /** Also the host's only: who it is, and when it was sent a probe that nothing has followed. */
  holder?: Holder;
  probed?: number;
}

interface Member extends Attachment, Reader {
  frames: Bucket;
  bytes: Bucket;
}

/** One room. It forwards between the host and each guest, and never reads or keeps what they send. */
export class Room extends DurableObject<Env> {
  readonly #limits: Limits;
  #stored: Stored | undefined;
  /** There are guests only while there is a host. */
  readonly #members = new Map<number, Member>();
  readonly #bySocket = new WeakMap<WebSocket, Member>();
  /** Calls to a Gate go one after another, so that the last word stands. */
  #told = Promise.resolve();

  constructor(state: DurableObjectState, env: Env) {
    super(state, env);
    this.#limits = limitsOf(env);
    this.#stored = state.storage.kv.get<Stored>("room");
    answerPings(state);
    for (const socket of state.getWebSockets()) {
      const attachment = socket.deserializeAttachment() as Attachment & { gone?: true };
      if (!attachment.gone) this.#add(socket, attachment);
    }
  }

  override async fetch(request: Request): Promise<Response> {
    const { pathname, searchParams } = new URL(request.url);
    const gate = searchParams.get("gate")!;
    if (pathname === "/open") {
      const secret = randomHex();
      const secretHash = await hash(secret);
      if (this.#stored) return new Response(null, { status: 409 });
      const endsAt = Date.now() + this.#limits.ROOM_LIFE_SECONDS * 1000;
      this.#stored = { format: 1, code: searchParams.get("code")!, secretHash, salt: randomHex(), endsAt, gate, listed: false };
      return this.#acceptHost(request, this.#stored, gate, secret);
    }
    const secret = secretOf(request);
    const digest = await hash(secret ?? `${this.#stored?.salt}${gate}`);
    if (!this.#stored) return new Response("unknown_code");
    if (secret === undefined) return this.#acceptGuest(request, gate, digest.slice(0, 16));
    if (digest !== this.#stored.secretHash) return new Response("wrong_secret");
    const refusal = this.#contest(holderOf(new URL(request.url)));
    return refusal ? new Response(refusal) : this.#acceptHost(request, this.#stored, gate, secret);
  }

  /** Says why a device with the secret cannot have the room now. Two live hosts must not take it in turns. */
  #contest(claimant: Holder | undefined): Reason | undefined {
    const host = this.#members.get(HOST);
    if (!host?.holder) return undefined;
    // A host's tries can overtake each other, and one that it has given up must not replace the one in use.
    if (claimant?.name === host.holder.name) return claimant.round > host.holder.round ? undefined : "replaced";
    if (this.#probe(host) < PROBE_MS) return "held";
    this.#dismiss(host, "held");
    return undefined;
  }

  /** Returns for how long the host has left a probe unanswered. A claimant asks again, so no timer has to keep the room awake. */
  #probe(host: Member): number {
    if (host.probed === undefined) {
      host.probed = Date.now();
      attach(host);
      this.#send(host, JSON.stringify({ type: "probe" }));
    }
    return Date.now() - host.probed;
  }

  /** How many places an address takes up here. A room that waits for its host takes one. */
  count(gate: string): number {
    const sockets = this.ctx.getWebSockets().filter((socket) => (socket.deserializeAttachment() as Attachment).gate === gate);
    return Math.max(sockets.length, this.#stored?.gate === gate ? 1 : 0);
  }

  #acceptHost(request: Request, stored: Stored, gate: string, secret: string): Response {
    // Frames on the old socket may be lost, so its guests must start afresh too.
    this.#dismiss(this.#members.get(HOST), "replaced");
    this.#unlist(stored);
    stored.gate = gate;
    delete stored.awaySince;
    this.#save(stored);
    const welcome = { type: "hosting", code: stored.code, secret };
    const holder = holderOf(new URL(request.url));
    return this.#accept(request, { id: HOST, gate, lastId: HOST, heard: Date.now(), holder }, welcome);
  }

  #acceptGuest(request: Request, gate: string, machine: string): Response {
    const host = this.#members.get(HOST);
    if (!host) return new Response("host_away");
    if (this.#members.size > this.#limits.MAX_GUESTS) return new Response("room_full");
    // Guests dial again before one of them takes over, so a silent host is known as such by then.
    if (host.holder) this.#probe(host);
    const id = ++host.lastId!;
    attach(host);
    const answer = this.#accept(request, { id, gate }, { type: "joined", listing: host.gate === gate ? host.listing : undefined });
    this.#send(host, JSON.stringify({ type: "arrived", id, machine }));
    return answer;
  }

  #accept(request: Request, attachment: Omit<Attachment, "backlog">, welcome: object): Response {
    const { 0: theirs, 1: ours } = new WebSocketPair();
    this.ctx.acceptWebSocket(ours);
    attach(this.#add(ours, { ...attachment, backlog: { bytes: 0 } }));
    ours.send(JSON.stringify({ ...welcome, ticks: this.#limits.TICKS_PER_MESSAGE }));
    return upgraded(request, theirs);
  }

  #add(socket: WebSocket, attachment: Attachment): Member {
    const member = { ...attachment, socket, ahead: 0, frames: { used: 0, at: 0 }, bytes: { used: 0, at: 0 } };
    this.#members.set(member.id, member);
    this.#bySocket.set(socket, member);
    return member;
  }

  override webSocketMessage(socket: WebSocket, frame: string | ArrayBuffer): void {
    const member = this.#bySocket.get(socket);
    if (!member) return;
    if (member.probed !== undefined) {
      delete member.probed;
      attach(member);
    }
    const size = typeof frame === "string" ? frame.length : frame.byteLength;
    if (size > MAX_FRAME) {
      this.#dismiss(member, "too_large");
    } else if (take(member.frames, FRAMES, 1) < 0 || take(member.bytes, member.id === HOST ? HOST_BYTES : GUEST_BYTES, size) < 0) {
      this.#dismiss(member, "too_fast");
    } else if (typeof frame === "string") {
      this.#control(member, frame);
    } else if (member.id === HOST) {
      this.#fanOut(member, frame);
    } else {
      this.#send(this.#members.get(HOST), stamp(member.id, frame));
    }
  }

  #fanOut(host: Member, frame: ArrayBuffer): void {
    const all = segments(frame);
    if (!all) return this.#dismiss(host, "bad_frame");
    for (const guest of this.#members.values()) {
      if (guest === host) continue;
      const parts = all.filter((segment) => segment.to.has(guest.id)).map((segment) => segment.bytes);
      const bytes = parts.length === 1 ? parts[0]! : join(parts);
      if (bytes.length > 0) this.#send(guest, bytes);
      if (parts.some((part) => part.length === 0)) this.#dismiss(guest, "dropped_by_host");
    }
  }

  #control(member: Member, frame: string): void {
    if (frame === "here" && member.id === HOST) return;
    const [, verb, text = ""] = /^(seen|list) ([ -~]+)$/.exec(frame) ?? [];
    if (verb === "seen" && confirm(member, text)) attach(member);
    else if (verb === "list" && member.id === HOST && this.#stored) this.#list(member, this.#stored, text);
    else this.#dismiss(member, "bad_frame");
  }

  #list(member: Member, stored: Stored, listing: string): void {
    if (listing.length > MAX_LISTING) return this.#dismiss(member, "too_large");
    // It costs writes to storage, so it counts as half a second of frames.
    take(member.frames, FRAMES, FRAMES.perSecond / 2);
    member.listing = listing;
    attach(member);
    stored.listed = true;
    this.ctx.storage.kv.put("room", stored);
    this.#tellGate(stored, listing);
  }

  #unlist(stored: Stored): void {
    if (stored.listed) this.#tellGate(stored, undefined);
    stored.listed = false;
  }

  #tellGate({ gate, code }: Stored, listing: string | undefined): void {
    const tell = () => this.env.GATES.get(this.env.GATES.idFromString(gate)).list(code, listing);
    this.#told = this.#told.then(tell).catch(console.error);
  }

  #send(member: Member | undefined, frame: string | Uint8Array): void {
    if (member?.socket.readyState !== WebSocket.OPEN) return;
    const outcome = deliver(member, frame);
    if (outcome === "too_slow") this.#dismiss(member, outcome);
    if (outcome === "counted") attach(member);
  }

  override async webSocketClose(socket: WebSocket, code: number): Promise<void> {
    const member = this.#bySocket.get(socket);
    // Whoever said goodbye waits for this answer before it exits.
    if (socket.readyState !== WebSocket.CLOSED) socket.close(GOODBYE);
    if (member?.id === HOST && code === GOODBYE) await this.#end("host_left");
    else this.#dismiss(member, "host_away");
  }

  override webSocketError(socket: WebSocket): void {
    this.#dismiss(this.#bySocket.get(socket), "bad_frame");
  }

  /** Takes a member out of the room and tells those whom it concerns. */
  #dismiss(member: Member | undefined, reason: Reason): void {
    if (!member || !this.#bySocket.has(member.socket)) return;
    this.#remove(member, reason);
    if (member.id !== HOST) return this.#send(this.#members.get(HOST), JSON.stringify({ type: "left", id: member.id }));
    for (const guest of this.#members.values()) this.#remove(guest, "host_away");
    if (this.#stored) this.#awaitHost(this.#stored);
  }

  #remove(member: Member, reason: Reason): void {
    this.#members.delete(member.id);
    this.#bySocket.delete(member.socket);
    member.socket.serializeAttachment({ gate: member.gate, gone: true });
    close(member.socket, reason);
  }

  #awaitHost(stored: Stored): void {
    this.#unlist(stored);
    stored.awaySince = Date.now();
    this.#save(stored);
  }

  /** Stores the room and sets its next check. An alarm, unlike a timer, lets the object hibernate. */
  #save(stored: Stored): void {
    this.ctx.storage.kv.put("room", stored);
    void this.ctx.storage.setAlarm(Math.min(stored.endsAt, Date.now() + this.#limits.HOST_RETURN_SECONDS * 1000));
  }

  /** Ends a room that is too old or abandoned, and notices a host that vanished without a close. */
  override async alarm(): Promise<void> {
    const stored = this.#stored;
    const host = this.#members.get(HOST);
    const patience = this.#limits.HOST_RETURN_SECONDS * 1000;
    if (!stored) return;
    if (Date.now() >= stored.endsAt) return this.#end("room_expired");
    if (Date.now() >= (stored.awaySince ?? Infinity) + patience) return this.#end("host_left");
    if (!host) return stored.awaySince ? this.#save(stored) : this.#awaitHost(stored);
    host.heard = Math.max(host.heard!, host.frames.at, this.ctx.getWebSocketAutoResponseTimestamp(host.socket)?.getTime() ?? 0);
    if (Date.now() - host.heard >= patience) return this.#dismiss(host, "too_slow");
    attach(host);
    this.#save(stored);
  }

  async #end(reason: Reason): Promise<void> {
    for (const member of this.#members.values()) this.#remove(member, reason);
    if (this.#stored) this.#unlist(this.#stored);
    this.#stored = undefined;
    await this.ctx.storage.deleteAll();
  }
}

function attach({ socket, id, gate, backlog, lastId, heard, listing, holder, probed }: Member): void {
  socket.serializeAttachment({ id, gate, backlog, lastId, heard, listing, holder, probed });
}

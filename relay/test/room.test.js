import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Relay, segment, stamped } from "./relay.js";

describe("a room", { concurrency: 3 }, () => {
  test("outlasts hibernation, with its members and its listing", async (t) => {
    const relay = await Relay.start(t);
    const host = await relay.host();
    const guest = await relay.guest(host);
    host.send("list here");
    await sleep(12_000); // workerd evicts an object after 10 s
    host.send("ping");
    assert.equal(await host.next(), "pong");
    guest.send(Buffer.from("up"));
    assert.deepEqual(await host.next(), stamped(guest, "up"));
    host.send(segment([guest], "down"));
    assert.equal(String(await guest.next()), "down");
    const late = await relay.guest(host);
    assert.deepEqual([late.id, late.listing], [guest.id + 1, "here"]);
    assert.deepEqual((await relay.connect("nearby").next()).rooms, [{ code: host.code, listing: "here" }]);
  });

  test("forwards in order, and fans out to the guests that the host names", async (t) => {
    const relay = await Relay.start(t);
    const host = await relay.host();
    const [a, b] = [await relay.guest(host), await relay.guest(host)];
    for (let i = 0; i < 200; i++) {
      host.send(Buffer.concat([segment([a, b], `row ${i}`), segment([b, { id: 0 }, { id: 99 }], " for b")]));
      a.send(Buffer.from(`input ${i}`));
    }
    for (let i = 0; i < 200; i++) {
      assert.equal(String(await a.next()), `row ${i}`);
      assert.equal(String(await b.next()), `row ${i} for b`);
      assert.deepEqual(await host.next(), stamped(a, `input ${i}`));
    }
  });

  test("lets a guest reach only the host, under its own id", async (t) => {
    const relay = await Relay.start(t);
    const host = await relay.host();
    const [a, b] = [await relay.guest(host), await relay.guest(host)];
    for (const frame of [segment([b], "as the host"), stamped(b, "as b")]) {
      a.send(frame);
      assert.deepEqual(await host.next(), stamped(a, frame));
    }
    a.send("list mine");
    assert.equal(await a.closed(), "4014 bad_frame");
    assert.deepEqual(await host.next(), { type: "left", id: a.id });
    assert.equal(await relay.connect(`room/${host.code}`, { secret: "0".repeat(32) }).closed(), "4006 wrong_secret");
    host.send(segment([b], "first"));
    assert.equal(String(await b.next()), "first");
  });

  test("tells the host which guests share an address, and not what it is", async (t) => {
    const relay = await Relay.start(t);
    const [host, other] = [await relay.host(), await relay.host()];
    const [a, b, c] = [await relay.guest(host), await relay.guest(host), await relay.guest(host, { from: "127.0.0.2" })];
    assert.equal(a.machine, b.machine);
    assert.notEqual(a.machine, c.machine);
    assert.notEqual(a.machine, (await relay.guest(other)).machine);
  });

  test("delivers last words before a close", async (t) => {
    const relay = await Relay.start(t);
    const host = await relay.host();
    const [a, b] = [await relay.guest(host), await relay.guest(host)];
    host.send(Buffer.concat([segment([a, b], "bye"), segment([a], "")]));
    host.socket.close(1000);
    assert.deepEqual([String(await a.next()), await a.closed()], ["bye", "4005 dropped_by_host"]);
    assert.deepEqual([String(await b.next()), await b.closed()], ["bye", "4004 host_left"]);
    assert.equal(await relay.connect(`room/${host.code}`).closed(), "4001 unknown_code");
  });

  test("takes its host back after a dropped socket, a stale one and a restart", async (t) => {
    const relay = await Relay.start(t);
    let host = await relay.host();
    const { code, secret } = host;
    const comeBack = async () => {
      host = relay.connect(`room/${code}`, { secret });
      assert.deepEqual(await host.next(), { type: "hosting", code, secret, ticks: 2 });
      host.code = code;
      const guest = await relay.guest(host);
      host.send(segment([guest], "again"));
      assert.equal(String(await guest.next()), "again");
      return guest;
    };
    let guest = await relay.guest(host);
    host.socket.terminate();
    assert.equal(await guest.closed(), "4003 host_away");
    assert.equal(await relay.connect(`room/${code}`).closed(), "4003 host_away");

    guest = await comeBack();
    const stale = host;
    await comeBack();
    assert.deepEqual([await stale.closed(), await guest.closed()], ["4007 replaced", "4003 host_away"]);

    await relay.kill();
    await relay.run();
    assert.equal(await relay.connect(`room/${code}`).closed(), "4003 host_away");
    await comeBack();
  });

  test("stays with a host that answers a probe, and passes from one that does not, across hibernation", async (t) => {
    const relay = await Relay.start(t);
    const host = relay.connect("room/new?holder=first&round=1");
    const { code, secret } = Object.assign(host, await host.next());
    const guest = relay.connect(`room/${code}`);
    assert.deepEqual(await host.next(), { type: "probe" }, "a guest's arrival has the host probed");
    assert.deepEqual([(await host.next()).type, (await guest.next()).type], ["arrived", "joined"]);
    host.send("here");
    await sleep(1100);
    const claim = () => relay.connect(`room/${code}?holder=second&round=1`, { secret });
    assert.equal(await claim().closed(), "4015 held");
    assert.deepEqual(await host.next(), { type: "probe" });
    host.send("here");
    await sleep(1100);
    assert.equal(await claim().closed(), "4015 held");
    assert.deepEqual(await host.next(), { type: "probe" });
    await sleep(12_000);
    assert.deepEqual(await claim().next(), { type: "hosting", code, secret, ticks: 2 });
    assert.deepEqual([await host.closed(), await guest.closed()], ["4015 held", "4003 host_away"]);
  });

  test("lets only a host's later round replace its socket", async (t) => {
    const relay = await Relay.start(t);
    const host = relay.connect("room/new?holder=first&round=2");
    const { code, secret } = await host.next();
    const round = (n) => relay.connect(`room/${code}?holder=first&round=${n}`, { secret });
    for (const stale of [1, 2, "x"]) assert.equal(await round(stale).closed(), "4007 replaced");
    assert.equal((await round(3).next()).type, "hosting");
    assert.equal(await host.closed(), "4007 replaced");
  });

  test("stores no game data, secret or address", async (t) => {
    const relay = await Relay.start(t);
    const host = await relay.host({ from: "127.0.0.77" });
    const guest = await relay.guest(host);
    host.send(segment([guest], "a row of the game"));
    await guest.next();
    const files = readdirSync(relay.state, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const stored = Buffer.concat(files.map((entry) => readFileSync(join(entry.parentPath, entry.name))));
    assert.ok(stored.includes(host.code));
    for (const text of ["a row of the game", host.secret, "127.0.0.77"]) assert.ok(!stored.includes(text), text);
  });

  test("is found by its code as people type it", async (t) => {
    const relay = await Relay.start(t, { WRONG_CODES_PER_MINUTE: "1" });
    const host = await relay.host();
    assert.match(host.code, /^[3479A-HJKMNP-TV-Z]{5}$/);
    const typed = ` ${host.code.slice(0, 2)}-${host.code.slice(2)}`.toLowerCase();
    assert.equal((await relay.connect(`room/${encodeURIComponent(typed)}`).next()).type, "joined");
    for (const wrong of ["%E0%A4", "ABCD", "ABCDO"]) assert.equal(await relay.connect(`room/${wrong}`).closed(), "4001 unknown_code");
  });

  test("is listed only on request, and only to its host's address", async (t) => {
    const relay = await Relay.start(t);
    const [near, far] = [relay.connect("nearby"), relay.connect("nearby", { from: "127.0.0.2" })];
    const host = await relay.host();
    await relay.host();
    assert.deepEqual([(await near.next()).rooms, (await far.next()).rooms], [[], []]);
    host.send("list here");
    assert.deepEqual((await near.next()).rooms, [{ code: host.code, listing: "here" }]);
    assert.equal((await relay.guest(host)).listing, "here");
    assert.equal((await relay.guest(host, { from: "127.0.0.2" })).listing, undefined);
    const claiming = { from: "127.0.0.2", headers: { "CF-Connecting-IP": "127.0.0.1", "X-Forwarded-For": "127.0.0.1" } };
    assert.deepEqual((await relay.connect("nearby", claiming).next()).rooms, []);
    host.socket.terminate();
    assert.deepEqual((await near.next()).rooms, []);
  });

  test("behind a proxy is listed by the proxy's header, and for IPv6 by the /64", async (t) => {
    const relay = await Relay.start(t, { ADDRESS_HEADER: "X-Forwarded-For" });
    const via = (address) => ({ headers: { "X-Forwarded-For": address } });
    const watcher = relay.connect("nearby", via("2001:DB8:0:0:5::9"));
    await watcher.next();
    (await relay.host(via("2001:db8::1"))).send("list here");
    assert.equal((await watcher.next()).rooms.length, 1);
    for (const other of ["2001:db8:0:1::1", "2001:db8::1, 192.0.2.7"]) {
      assert.deepEqual((await relay.connect("nearby", via(other)).next()).rooms, []);
    }
  });
});

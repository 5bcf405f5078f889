import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Relay, segment } from "./relay.js";

describe("the relay limits", { concurrency: 3 }, () => {
  test("what waits for a guest that does not read, and serves the others", async (t) => {
    const relay = await Relay.start(t);
    const host = await relay.host();
    const [slow, quick] = [await relay.guest(host), await relay.guest(host)];
    slow.socket.pause();
    for (let i = 0; i < 30; i++) {
      host.send(segment([slow, quick], Buffer.alloc(100_000)));
      assert.equal((await quick.next()).length, 100_000);
    }
    assert.deepEqual(await host.next(), { type: "left", id: slow.id });
    slow.socket.resume();
    assert.equal(await slow.closed(), "4010 too_slow");
    quick.send("seen it all");
    assert.equal(await quick.closed(), "4014 bad_frame");
  });

  test("the size and the rate of frames", async (t) => {
    const relay = await Relay.start(t);
    const host = await relay.host();
    const [large, many, heavy] = [await relay.guest(host), await relay.guest(host), await relay.guest(host)];
    large.send(Buffer.alloc(128 << 10));
    assert.equal((await host.next()).length, 4 + (128 << 10));
    large.send(Buffer.alloc((128 << 10) + 1));
    assert.equal(await large.closed(), "4008 too_large");
    for (let i = 0; i < 3000; i++) many.send(Buffer.of(1));
    assert.equal(await many.closed(), "4009 too_fast");
    for (let i = 0; i < 6; i++) heavy.send(Buffer.alloc(100_000));
    assert.equal(await heavy.closed(), "4009 too_fast");
    host.send(`list ${"x".repeat(1025)}`);
    assert.equal(await host.closed(), "4008 too_large");
  });

  test("a host to whole frames", async (t) => {
    const relay = await Relay.start(t);
    const whole = segment([{ id: 1 }], "ab");
    for (let length = 1; length < whole.length; length++) {
      const host = await relay.host();
      host.send(whole.subarray(0, length));
      assert.equal(await host.closed(), "4014 bad_frame");
    }
  });

  test("the guests of a room, with space for a full one behind one address", async (t) => {
    const relay = await Relay.start(t);
    const host = await relay.host();
    const party = Array.from({ length: 41 }, () => relay.connect(`room/${host.code}`));
    const answers = await Promise.all(party.map((guest) => guest.next()));
    assert.deepEqual(answers.filter((answer) => answer.type !== "joined"), [{ closed: "4002 room_full" }]);
  });

  test("connections from one address, until some have left", async (t) => {
    const relay = await Relay.start(t, { MAX_CONNECTIONS_PER_ADDRESS: "3" });
    const host = await relay.host();
    const guest = await relay.guest(host);
    await relay.connect("nearby").next();
    for (const path of [`room/${host.code}`, "room/new", "nearby"]) {
      assert.equal(await relay.connect(path).closed(), "4012 too_many_connections");
    }
    assert.equal((await relay.guest(host, { from: "127.0.0.2" })).type, "arrived");
    guest.socket.close();
    await host.next();
    await sleep(1100);
    assert.equal((await relay.connect(`room/${host.code}`).next()).type, "joined");
  });

  test("guesses, but not for a room that the address is in", async (t) => {
    const relay = await Relay.start(t, { WRONG_CODES_PER_MINUTE: "3" });
    const [own, other] = [await relay.host(), await relay.host({ from: "127.0.0.2" })];
    for (const code of ["AAAAA", "AAAAB", "AAAAC"]) assert.equal(await relay.connect(`room/${code}`).closed(), "4001 unknown_code");
    await relay.kill();
    await relay.run();
    // A right guess gets the same answer as a wrong one.
    for (const code of ["AAAAD", other.code]) assert.equal(await relay.connect(`room/${code}`).closed(), "4013 too_many_guesses");
    assert.equal((await relay.connect(`room/${own.code}`, { secret: own.secret }).next()).type, "hosting");
    assert.equal(await relay.connect("room/AAAAD", { from: "127.0.0.2" }).closed(), "4001 unknown_code");
  });

  test("a room's life", async (t) => {
    const relay = await Relay.start(t, { ROOM_LIFE_SECONDS: "3" });
    const host = await relay.host();
    const guest = await relay.guest(host);
    assert.deepEqual([await host.closed(), await guest.closed()], ["4011 room_expired", "4011 room_expired"]);
    assert.equal(await relay.connect(`room/${host.code}`, { secret: host.secret }).closed(), "4001 unknown_code");
  });

  test("the wait for a host that has fallen silent", async (t) => {
    const relay = await Relay.start(t, { HOST_RETURN_SECONDS: "2" });
    const [silent, idle] = [await relay.host(), await relay.host()];
    const pings = setInterval(() => idle.send("ping"), 200);
    t.after(() => clearInterval(pings));
    assert.equal(await silent.closed(), "4010 too_slow");
    let answer = "4003 host_away";
    for (let i = 0; i < 40 && answer === "4003 host_away"; i++) {
      await sleep(500);
      answer = await relay.connect(`room/${silent.code}`).closed();
    }
    assert.equal(answer, "4001 unknown_code");
    assert.equal((await relay.connect(`room/${idle.code}`).next()).type, "joined");
  });

  test("apps to its own version, which it names", async (t) => {
    const relay = await Relay.start(t);
    const peer = relay.connect("room/new?v=2");
    assert.deepEqual([await peer.closed(), peer.closing], ["4000 version", { type: "closing", reason: "version", version: 1 }]);
  });
});

// The lobby's proof of a password, so that the password itself never crosses the network.
import { toBase64 } from "./kept.ts";
import type { Challenge } from "./messages.ts";
import { hmac } from "./sha256.ts";

const ROUNDS = 100_000;

export interface RoomKey {
  room: string;
  key: Uint8Array;
}

/** lobby.PasswordKey: the first block of PBKDF2, salted with the room's ID. It takes a good part of a second. */
export function stretch(password: string, room: string): RoomKey {
  const utf8 = new TextEncoder();
  const sign = hmac(utf8.encode(password.trim().normalize("NFKC")));
  const id = new DataView(new ArrayBuffer(8));
  id.setBigUint64(0, BigInt(room), true);
  const key = new Uint8Array(32);
  let last: Uint8Array = Uint8Array.of(...utf8.encode("darkcosmos room "), ...new Uint8Array(id.buffer), 0, 0, 0, 1);
  for (let round = 0; round < ROUNDS; round++) {
    last = sign(last);
    for (let i = 0; i < key.length; i++) key[i]! ^= last[i]!;
  }
  return { room, key };
}

/** Signs the nonce, and zeros where the lobby has its host's fingerprint. */
export function prove({ key }: RoomKey, { nonce }: Challenge): string {
  const message = new Uint8Array(16 + 32);
  message.set(Uint8Array.from(atob(nonce), (character) => character.charCodeAt(0)));
  return toBase64(hmac(key)(message));
}

// HMAC-SHA256. A page that comes by plain HTTP is not given the browser's own.

const BLOCK = 64;

const primes: number[] = [];
for (let n = 2; primes.length < 64; n++) {
  if (primes.every((prime) => n % prime !== 0)) primes.push(n);
}
const fraction = (root: number): number => Math.floor((root % 1) * 2 ** 32);
const START = Int32Array.from(primes.slice(0, 8), (prime) => fraction(Math.sqrt(prime)));
const ROUNDS = Int32Array.from(primes, (prime) => fraction(Math.cbrt(prime)));

const turn = (word: number, bits: number): number => (word >>> bits) | (word << (32 - bits));
const w = new Int32Array(64);

/** Mixes the block in the first 16 words of w into a state. */
function compress(state: Int32Array): void {
  for (let i = 16; i < 64; i++) {
    const early = w[i - 15]!;
    const late = w[i - 2]!;
    w[i] = w[i - 16]! + (turn(early, 7) ^ turn(early, 18) ^ (early >>> 3)) +
      w[i - 7]! + (turn(late, 17) ^ turn(late, 19) ^ (late >>> 10));
  }
  let a = state[0]!, b = state[1]!, c = state[2]!, d = state[3]!;
  let e = state[4]!, f = state[5]!, g = state[6]!, h = state[7]!;
  for (let i = 0; i < 64; i++) {
    const first = (h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g)) + ROUNDS[i]! + w[i]!) | 0;
    const second = ((turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c))) | 0;
    h = g;
    g = f;
    f = e;
    e = (d + first) | 0;
    d = c;
    c = b;
    b = a;
    a = (first + second) | 0;
  }
  [a, b, c, d, e, f, g, h].forEach((word, i) => (state[i]! += word));
}

function absorb(state: Int32Array, bytes: Uint8Array, at: number): void {
  for (let i = 0; i < 16; i++, at += 4) {
    w[i] = (bytes[at]! << 24) | (bytes[at + 1]! << 16) | (bytes[at + 2]! << 8) | bytes[at + 3]!;
  }
  compress(state);
}

// These are used again and again, since a password takes 200,000 hashes.
const working = new Int32Array(8);
const tail = new Uint8Array(BLOCK);

/** Ends a hash whose state has taken that many bytes so far. */
function finish(state: Int32Array, taken: number, message: Uint8Array): Uint8Array {
  working.set(state);
  const rest = message.length % BLOCK;
  const whole = message.length - rest;
  for (let at = 0; at < whole; at += BLOCK) absorb(working, message, at);
  tail.fill(0);
  for (let i = 0; i < rest; i++) tail[i] = message[whole + i]!;
  tail[rest] = 0x80;
  if (rest >= BLOCK - 8) {
    absorb(working, tail, 0);
    tail.fill(0);
  }
  const bits = (taken + message.length) * 8;
  for (let i = 0; i < 4; i++) tail[BLOCK - 1 - i] = bits >>> (8 * i);
  absorb(working, tail, 0);
  const sum = new Uint8Array(32);
  for (let i = 0; i < 32; i++) sum[i] = working[i >> 2]! >>> (24 - 8 * (i & 3));
  return sum;
}

/** Returns the function that signs with a key. */
export function hmac(key: Uint8Array): (message: Uint8Array) => Uint8Array {
  const block = new Uint8Array(BLOCK);
  block.set(key.length > BLOCK ? finish(START, 0, key) : key);
  const keyed = (pad: number): Int32Array => {
    const state = START.slice();
    absorb(state, block.map((byte) => byte ^ pad), 0);
    return state;
  };
  const [inner, outer] = [keyed(0x36), keyed(0x5c)];
  return (message) => finish(outer, BLOCK, finish(inner, BLOCK, message));
}

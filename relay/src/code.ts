// Room codes. internal/websock/relay/code.go has the same rules, and both are tested against test/codes.tsv.

/** Holds neither of 0 and O, none of 1, I and L, and one of each other pair that looks alike. */
const ALPHABET = "3479ABCDEFGHJKMNPQRSTVWXYZ";
const TWINS: Record<string, string> = { "2": "Z", "5": "S", "6": "G", "8": "B", U: "V" };
const LENGTH = 5;

export function randomCode(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(LENGTH)), (n) => ALPHABET[n % ALPHABET.length]).join("");
}

/** Reads a code in any letter case, with spaces or dashes. */
export function parseCode(typed: string): string | undefined {
  const plain = typed.normalize("NFKC").replace(/[\s\p{Pd}\p{Cf}]/gu, "").toUpperCase();
  const code = Array.from(plain, (c) => TWINS[c] ?? c);
  return code.length === LENGTH && code.every((c) => ALPHABET.includes(c)) ? code.join("") : undefined;
}

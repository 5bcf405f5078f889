import assert from "node:assert/strict";
import { webcrypto } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { transformSync } from "esbuild";

globalThis.crypto ??= webcrypto; // Debian 12 has Node 18

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const script = transformSync(read("../src/code.ts"), { loader: "ts" }).code;
const { parseCode, randomCode } = await import(`data:text/javascript,${encodeURIComponent(script)}`);

test("codes are read as the app reads them", () => {
  for (const line of read("codes.tsv").split("\n").slice(1, -1)) {
    const [typed, code] = line.split("\t");
    assert.equal(parseCode(typed) ?? "-", code, typed);
  }
});

test("new codes use the whole alphabet and no look-alike", () => {
  const codes = Array.from({ length: 1000 }, randomCode);
  assert.equal([...new Set(codes.join(""))].sort().join(""), "3479ABCDEFGHJKMNPQRSTVWXYZ");
  for (const code of codes) assert.equal(parseCode(code), code);
});

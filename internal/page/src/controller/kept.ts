// What the browser remembers. With storage switched off it lasts until the page is left.

type Item = "name" | "token" | "hull" | "vibration";

const PREFIX = "darkcosmos.controller.";
const unkept = new Map<Item, string>();

export function recall(item: Item): string {
  try {
    return unkept.get(item) ?? localStorage.getItem(PREFIX + item) ?? "";
  } catch {
    return "";
  }
}

export function keep(item: Item, value: string): void {
  try {
    localStorage.setItem(PREFIX + item, value);
    unkept.delete(item);
  } catch {
    unkept.set(item, value);
  }
}

export const toBase64 = (bytes: Uint8Array): string => btoa(String.fromCharCode(...bytes));

/** The secret by which the host knows this browser, and gives it its seat back. */
export function token(): string {
  if (!/^[\w+/]{22}==$/.test(recall("token"))) keep("token", toBase64(crypto.getRandomValues(new Uint8Array(16))));
  return recall("token");
}

/** The hull that was chosen last. The host checks that it owns it. */
export const lastHull = (): number => Number(recall("hull")) & 0xff;

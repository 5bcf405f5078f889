// What a screen reader says unasked. One lasting live region says it all, since they miss one that is itself new.
import { byId } from "./dom.ts";
import type { Part } from "./parts.ts";

const region = byId("announcer");
const MAX_LINES = 8;
let before = new Set<string>();

/** The texts that are live, or else all that are in no control. */
function texts(part: Part, wanted: boolean): string[] {
  if (part.kind === "text" || part.kind === "banner") return wanted && part.text ? [part.text] : [];
  return part.parts.flatMap((inner) => texts(inner, (wanted && inner.kind !== "control") || !!inner.live));
}

/** A notice that counts seconds is said once. */
const withoutCounts = (text: string) => text.replace(/[\d.]+ s\b/g, "");

/** Says how a new page begins, or what is new in the live parts of the same one. */
export function announce(page: Part, turned: boolean): void {
  const live = texts(page, false);
  const notices = texts(page.parts[1]!, true);
  const isNew = (text: string) => !before.has(withoutCounts(text));
  const lines = turned ? [...texts(page.parts[0]!, true).slice(0, 2), ...notices.filter(isNew)] : live.filter(isNew);
  before = new Set(live.map(withoutCounts));
  for (const line of lines) region.appendChild(document.createElement("p")).textContent = line;
  while (region.children.length > MAX_LINES) region.firstElementChild?.remove();
}

// Shows one view at a time. Its name is the body's data-view.
import { byId, write } from "./elements.ts";

export type View = "name" | "password" | "message" | "lobby" | "flight" | "cards" | "menu" | "leave" | "remote";

let shown: View = "message";

export function show(view: View): void {
  if (view === document.body.dataset.view) return;
  byId(`view-${shown}`).hidden = true;
  byId(`view-${view}`).hidden = false;
  document.body.dataset.view = view;
  shown = view;
  byId(`view-${view}`).querySelector("input")?.focus();
}

export function setStatus(text: string, trouble = false): void {
  write(byId("status"), text);
  byId("status").classList.toggle("trouble", trouble);
}

/** Shows a view that is for a phone with no seat. */
export function showUnseated(view: View, trouble = ""): void {
  byId("header").hidden = true;
  document.documentElement.style.removeProperty("--tint");
  setStatus(trouble, true);
  show(view);
}

/** Says why there is nothing to press. `again` labels the way back in, if the page does not try by itself. */
export function say(text: string, again = ""): void {
  write(byId("message"), text);
  write(byId("again"), again);
  byId("again").hidden = !again;
  byId("own-screen").hidden = !again;
}

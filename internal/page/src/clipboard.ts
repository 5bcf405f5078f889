// A page from a host on the LAN is not a secure context, and so has no navigator.clipboard.
import { On, tell } from "./app.ts";
import { focusField } from "./pages.ts";

export function copy(text: string): void {
  if (navigator.clipboard) navigator.clipboard.writeText(text).catch(() => copyBySelecting(text));
  else copyBySelecting(text);
}

function copyBySelecting(text: string): void {
  const before = document.activeElement;
  const holder = document.body.appendChild(document.createElement("textarea"));
  holder.value = text;
  holder.readOnly = true; // brings up no keyboard
  holder.style.position = "fixed";
  holder.select();
  holder.setSelectionRange(0, text.length);
  document.execCommand("copy");
  holder.remove();
  if (before instanceof HTMLElement) before.focus({ preventScroll: true });
}

/** What is pasted anywhere on a page goes to its field. */
export function watchClipboard(): void {
  addEventListener("paste", (event) => {
    const field = event.target instanceof HTMLInputElement ? null : focusField();
    if (!field) return;
    event.preventDefault();
    const pasted = (event.clipboardData?.getData("text") ?? "").replace(/[\r\n]+/g, " ");
    field.value = (field.value + pasted).slice(0, field.maxLength);
    tell(On.Edit, field.dataset.id ?? "", field.value);
  });
}

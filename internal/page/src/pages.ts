// The page that is shown: its focus, its scrolling and where its controls lie. app/internal/web/pages_js.go asks.
import { announce } from "./announcer.ts";
import { On, tell } from "./app.ts";
import { byId, page } from "./dom.ts";
import { fill, nest, repaintPictures, selectDefault, units } from "./parts.ts";
import { size } from "./screen.ts";

export const shown = { id: "", playing: false };

/** The element that has Go's focus. The browser's own may have left it, as when a phone's keyboard is put away. */
let focused: HTMLElement | undefined;

const targets = () => [...page.querySelectorAll<HTMLElement>(".control, .field")];

export function showPage(nodes: string): void {
  const top = nest(JSON.parse(nodes));
  const turned = top.id !== shown.id;
  if (turned) {
    // No element outlives its page, so neither does a press.
    page.replaceChildren();
    page.dataset.id = shown.id = top.id ?? "";
    page.scrollTop = 0;
  }
  shown.playing = !!top.playing;
  page.classList.toggle("playing", shown.playing);
  page.classList.toggle("dim", !!top.dim);
  page.classList.toggle("thumbed", !!top.parts[2]?.on);
  page.style.setProperty("--width", top.size ? units(top.size) : "100%");
  page.style.setProperty("--share", `${top.share ?? 0}`);
  fill(page, top.parts);
  announce(top, turned);
  byId("cover").hidden = true;
}

function markFocus(element: HTMLElement | undefined): void {
  focused?.classList.remove("focused");
  focused = element;
  focused?.classList.add("focused");
}

function tookFocus(element: HTMLElement): void {
  if (element === focused) return;
  markFocus(element);
  tell(On.Focus, element.dataset.id ?? "");
}

export function focus(id: string): void {
  const element = targets().find((target) => target.dataset.id === id);
  if (element === focused) return;
  markFocus(element);
  element?.focus({ preventScroll: true });
  // Firefox sends no focusin while its window is not the active one.
  if (element instanceof HTMLInputElement) selectDefault(element);
}

/** Puts the browser's focus in the field that takes whatever is typed on this page, if it has one. */
export function focusField(): HTMLInputElement | null {
  const field = focused instanceof HTMLInputElement && focused.isConnected ? focused : page.querySelector("input");
  field?.focus({ preventScroll: true });
  if (field) tookFocus(field);
  return field;
}

const overflow = () => Math.max(0, page.scrollHeight - page.clientHeight);

/** A phone lets a page be pulled past its ends. */
const scroll = () => Math.max(0, Math.min(overflow(), page.scrollTop));

export function scrollTo(top: number): number {
  page.scrollTop = top * size.unit;
  return scroll() / size.unit;
}

/** The Layout, in units. The targets lie as they would with no scrolling. */
export function measure(): string {
  const { unit } = size;
  const rect = (x: number, y: number, w: number, h: number) => ({ x: x / unit, y: y / unit, w: w / unit, h: h / unit });
  const style = getComputedStyle(page);
  const [top, bottom] = [parseFloat(style.paddingTop), parseFloat(style.paddingBottom)];
  const boxes = targets().map((target) => target.getBoundingClientRect());
  return JSON.stringify({
    safe: rect(0, top, page.clientWidth, page.clientHeight - top - bottom),
    scroll: scroll() / unit,
    overflow: overflow() / unit,
    targets: boxes.map((box) => rect(box.x, box.y + page.scrollTop, box.width, box.height)),
  });
}

export function watchPages(): void {
  page.addEventListener("scroll", () => tell(On.Layout), { passive: true });
  addEventListener("resize", () => repaintPictures(page));
  page.addEventListener("input", ({ target }) => {
    if (target instanceof HTMLInputElement) tell(On.Edit, target.dataset.id ?? "", target.value);
  });
  page.addEventListener("focusin", ({ target }) => {
    if (target instanceof HTMLInputElement) selectDefault(target);
    // A button that is being clicked gets Go's focus when it is pressed. Sooner, the page might scroll under it.
    if (target instanceof HTMLElement && target.matches(".field, .control:focus-visible")) tookFocus(target);
  });
}

// Clicks and taps on controls. Go hears where each began and ended, and decides whether it counts.
import { On, tell } from "./app.ts";
import { page } from "./dom.ts";
import { size } from "./screen.ts";

/** How far a finger may wander, in CSS pixels, and still tap. */
const SLOP = 12;
/** A click comes within this many milliseconds of its release. Any other is a screen reader's. */
const CLICK_DELAY = 500;

/** The pointers that are down. A browser makes no click of a finger that had company, as from the stick's thumb. */
const down = new Map<number, { x: number; y: number; crowded: boolean }>();
let released = -Infinity;

const controlOf = (target: EventTarget | null) =>
  target instanceof Element ? target.closest<HTMLElement>(".control, .action") : null;

function begin(event: PointerEvent): void {
  if (event.button !== 0) return;
  if (event.isPrimary) down.clear(); // a release can get lost, as over a browser's own menu
  for (const other of down.values()) other.crowded = true;
  down.set(event.pointerId, { x: event.clientX, y: event.clientY, crowded: down.size > 0 });
  const control = controlOf(event.target);
  const id = control?.dataset.id ?? "";
  if (control?.matches(".action")) tell(On.Action, id);
  tell(On.PressBegin, id, event.clientX / size.unit, event.clientY / size.unit, performance.now() - event.timeStamp);
}

function end(control: HTMLElement, { clientX }: MouseEvent): void {
  const box = (control.querySelector(".bar") ?? control).getBoundingClientRect();
  tell(On.PressEnd, control.dataset.id ?? "", (clientX - box.x) / Math.max(1, box.width));
}

function release(event: PointerEvent): void {
  const from = down.get(event.pointerId);
  const control = controlOf(event.target);
  down.delete(event.pointerId);
  released = event.timeStamp;
  if (event.type !== "pointerup" || !from?.crowded || !control?.matches(".control")) return;
  if (Math.hypot(event.clientX - from.x, event.clientY - from.y) < SLOP) end(control, event);
}

function click(event: MouseEvent): void {
  const control = controlOf(event.target);
  const byPointer = event.detail > 0 && event.timeStamp - released < CLICK_DELAY;
  if (!control) return;
  if (!byPointer) tell(control.matches(".action") ? On.Action : On.Activate, control.dataset.id ?? "");
  else if (control.matches(".control")) end(control, event);
}

export function watchPresses(): void {
  addEventListener("pointerdown", begin);
  addEventListener("pointerup", release);
  addEventListener("pointercancel", release);
  page.addEventListener("click", click);
}

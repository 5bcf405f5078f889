// The stick, which comes up under the thumb.
import { byId } from "./elements.ts";

/** How far it leans, in CSS pixels. A thumb that goes further drags it along, so turning back is quick. */
const REACH = 44;

const base = byId("stick");
const knob = byId("knob");
let thumb: { pointer: number; x: number; y: number } | undefined;
let moved: () => void;

/** Each axis is from -1 to 1. */
export const stick = { x: 0, y: 0 };

function set(x: number, y: number): void {
  const [newX, newY] = [Math.round((x / REACH) * 100) / 100, Math.round((y / REACH) * 100) / 100];
  if (newX !== stick.x || newY !== stick.y) {
    Object.assign(stick, { x: newX, y: newY });
    moved();
  }
  base.classList.toggle("held", thumb !== undefined);
  base.style.transform = thumb ? `translate(${thumb.x}px, ${thumb.y}px)` : "";
  knob.style.transform = `translate(${x}px, ${y}px)`;
}

function lean({ pointerId, clientX, clientY }: PointerEvent): void {
  if (pointerId !== thumb?.pointer) return;
  const [awayX, awayY] = [clientX - thumb.x, clientY - thumb.y];
  const shorten = REACH / Math.max(REACH, Math.hypot(awayX, awayY));
  const [x, y] = [awayX * shorten, awayY * shorten];
  thumb.x = clientX - x;
  thumb.y = clientY - y;
  set(x, y);
}

function letGo(): void {
  thumb = undefined;
  set(0, 0);
}

/** The listeners are the window's, so that a thumb keeps its stick through a level-up. */
export function watchStick(onMove: () => void): void {
  moved = onMove;
  const zone = byId("zone");
  zone.addEventListener("pointerdown", (event) => {
    if (thumb && !event.isPrimary) return;
    thumb = { pointer: event.pointerId, x: event.clientX, y: event.clientY };
    lean(event);
  });
  // Safari zooms and magnifies on a second tap whatever the style sheet says.
  zone.addEventListener("touchstart", (event) => event.cancelable && event.preventDefault(), { passive: false });
  addEventListener("pointermove", lean);
  for (const type of ["pointerup", "pointercancel"] as const) {
    addEventListener(type, (event) => event.pointerId === thumb?.pointer && letGo());
  }
  addEventListener("blur", letGo);
  document.addEventListener("visibilitychange", letGo);
}

// The mouse aims and flies. A finger on the world is a stick, which comes up wherever it lands.
import { On, tell } from "./app.ts";
import { byId, canvas } from "./dom.ts";
import { shown } from "./pages.ts";
import { Device, use } from "./using.ts";

/** How far the stick leans, in CSS pixels. A thumb that goes further drags it along, so turning back is quick. */
const REACH = 40;

const base = byId("stick");
const knob = base.firstElementChild as HTMLElement;
let stick: { pointer: number; x: number; y: number } | undefined;

function lean({ clientX, clientY }: PointerEvent): void {
  if (!stick) return;
  const [awayX, awayY] = [clientX - stick.x, clientY - stick.y];
  const shorten = REACH / Math.max(REACH, Math.hypot(awayX, awayY));
  const [x, y] = [awayX * shorten, awayY * shorten];
  stick.x = clientX - x;
  stick.y = clientY - y;
  base.style.transform = `translate(${stick.x}px, ${stick.y}px)`;
  knob.style.transform = `translate(${x}px, ${y}px)`;
  tell(On.Stick, x / REACH, y / REACH);
}

export function dropStick(): void {
  stick = undefined;
  tell(On.Stick, 0, 0);
}

/** A thumb keeps its stick through a level-up, which hides it meanwhile. */
export function showStick(): void {
  const hidden = !stick || !shown.playing;
  if (base.hidden !== hidden) base.hidden = hidden;
}

function point(event: PointerEvent): void {
  const finger = event.pointerType !== "mouse";
  use(finger ? Device.Touch : Device.KeysOrMouse);
  tell(On.Point, event.clientX / innerWidth, event.clientY / innerWidth, finger);
}

export function watchPointer(): void {
  addEventListener("pointerdown", point, true);
  addEventListener("pointermove", (event) => {
    if (event.pointerId === stick?.pointer) lean(event);
    // A mouse that lies still is also said to move when the page changes under it.
    else if (event.pointerType === "mouse" && (event.movementX || event.movementY)) point(event);
  });
  canvas.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "mouse") return;
    event.preventDefault(); // or the browser would also make a mouse of it
    if (stick && !event.isPrimary) return;
    stick = { pointer: event.pointerId, x: event.clientX, y: event.clientY };
    lean(event);
  });
  for (const type of ["pointerup", "pointercancel"] as const) {
    addEventListener(type, (event) => event.pointerId === stick?.pointer && dropStick());
  }
  // Safari zooms and magnifies on a second tap whatever the style sheet says.
  canvas.addEventListener("touchstart", (event) => event.cancelable && event.preventDefault(), { passive: false });
  // Only mouse events tell of a second button while the first is down.
  canvas.addEventListener("mousedown", (event) => {
    if (event.button !== 0) event.preventDefault();
    tell(On.Button, event.button, true);
  });
  addEventListener("mouseup", (event) => tell(On.Button, event.button, false));
  addEventListener("contextmenu", (event) => {
    if (!(event.target instanceof HTMLInputElement)) event.preventDefault();
  });
}

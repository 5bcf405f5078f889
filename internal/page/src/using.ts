// Which kind of input was used last. Help, the focus ring and the thumbs' buttons follow it.
import { On, tell } from "./app.ts";
import { root } from "./dom.ts";

/** kit.Device. */
export enum Device {
  KeysOrMouse,
  Touch,
  Gamepad,
}

export let using = Device.KeysOrMouse;

/** Only a guess, until something is pressed. An iPad calls itself a Macintosh, which has no touch screen. */
export function startsByTouch(): boolean {
  const iPad = navigator.maxTouchPoints > 1 && navigator.userAgent.includes("Macintosh");
  return iPad || matchMedia("(pointer: coarse)").matches;
}

export function showUsing(device: Device): void {
  using = device;
  root.classList.toggle("touch", device === Device.Touch);
}

export function use(device: Device): void {
  if (device === using) return;
  showUsing(device);
  tell(On.Using, device);
  tell(On.Layout);
}

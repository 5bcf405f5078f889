// Each connected gamepad as the browser reports it, and whatever can vibrate.
import { On, tell } from "./app.ts";

/** A browser shows a page its gamepads once one has been pressed, and some show them only to a secure page. */
let offered = false;
/** What the program last heard of each slot. A call into it costs more than the comparison. */
const told = new Map<number, string>();

const pads = () => (offered ? navigator.getGamepads().filter((pad) => pad !== null) : []);

export function pollPads(): void {
  if (!offered) return;
  const connected = pads();
  for (const slot of told.keys()) {
    if (connected.some((pad) => pad.index === slot)) continue;
    told.delete(slot);
    tell(On.PadGone, slot);
  }
  const focused = document.hasFocus();
  for (const pad of connected) {
    const buttons = focused ? pad.buttons.map(({ pressed }) => Number(pressed)).join("") : "";
    const state = [pad.index, pad.id, pad.mapping === "standard", buttons, ...(focused ? pad.axes : [])] as const;
    if (state.join() === told.get(pad.index)) continue;
    told.set(pad.index, state.join());
    tell(On.Pad, ...state);
  }
}

/** The program lets go of every pad when the page is left, so it must hear of each again. */
export function retellPads(): void {
  for (const slot of told.keys()) told.set(slot, "");
}

export function watchPads(): void {
  addEventListener("gamepadconnected", () => (offered = true));
}

const phoneVibrates = () => "vibrate" in navigator && navigator.maxTouchPoints > 0;

export const canVibrate = (): boolean => phoneVibrates() || pads().some((pad) => pad.vibrationActuator);

export function vibrate(duration: number, gamepad: boolean): void {
  if (!gamepad) {
    // A page may not before its first press.
    if (phoneVibrates() && navigator.userActivation?.hasBeenActive !== false) navigator.vibrate(duration);
    return;
  }
  for (const pad of pads()) {
    pad.vibrationActuator?.playEffect("dual-rumble", { duration, strongMagnitude: 0.7 }).catch(() => {});
  }
}

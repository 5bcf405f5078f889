// All connected gamepads as one, and whatever can vibrate.
import { On, tell } from "./app.ts";

/** The bit of kit.Buttons for each button of the standard layout. Each shoulder includes its trigger. */
const BITS = [1, 2, 4, 8, 16, 32, 16, 32, 64, 128, 0, 0, 256, 512, 1024, 2048];

/** A browser shows a page its gamepads once one has been pressed, and some show them only to a secure page. */
let offered = false;
let told = "";

const pads = () => (offered ? navigator.getGamepads().filter((pad) => pad !== null) : []);

function furthest(connected: Gamepad[], axis: number): [number, number] {
  const sticks = connected.map(({ axes }): [number, number] => [axes[axis] ?? 0, axes[axis + 1] ?? 0]);
  return sticks.reduce((a, b) => (Math.hypot(...b) > Math.hypot(...a) ? b : a), [0, 0]);
}

export function pollPads(): void {
  if (!offered) return;
  const connected = document.hasFocus() ? pads() : [];
  let buttons = 0;
  for (const pad of connected) pad.buttons.forEach(({ pressed }, i) => (buttons |= pressed ? (BITS[i] ?? 0) : 0));
  const state = [buttons, ...furthest(connected, 0), ...furthest(connected, 2)] as const;
  if (state.join() === told) return;
  told = state.join();
  tell(On.Pad, ...state);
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

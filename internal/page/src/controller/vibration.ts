// Lets the pilot feel what hurts the ship, and that a level-up waits.
import { keep, recall } from "./kept.ts";
import type { Ship } from "./messages.ts";

// In milliseconds.
const HIT = 40;
const DOWN = 300;
const LEVEL_UP = [30, 60, 30];

export const canVibrate = "vibrate" in navigator;
export const vibrates = (): boolean => canVibrate && recall("vibration") !== "off";

function buzz(pattern: VibratePattern): void {
  // A browser refuses, and complains, until the page has been touched.
  if (vibrates() && navigator.userActivation?.hasBeenActive !== false) navigator.vibrate(pattern);
}

export function switchVibration(): void {
  keep("vibration", vibrates() ? "off" : "on");
  buzz(HIT);
}

export function feel(before: Ship | undefined, ship: Ship | undefined): void {
  if (!before || !ship) return;
  if (ship.downed && !before.downed) buzz(DOWN);
  else if (ship.offer && ship.offer.roll !== before.offer?.roll) buzz(LEVEL_UP);
  else if (ship.hits > before.hits) buzz(HIT);
}

// The screen: its size and safe area, TV mode, and keeping it awake.
import { On, tell } from "./app.ts";
import { byId, canvas, root } from "./dom.ts";

/** The canvas's size in the screen's own pixels, how many of those make a CSS pixel, and the CSS pixels in a unit. */
export const size = { width: 0, height: 0, density: 1, unit: 1 };

let tv = false;

/** A larger screen shows the same page larger, as the window does. A phone on its side shrinks it a little. */
function scaleFor(width: number, height: number): number {
  if (height < 480 && width > height) return 0.9;
  return Math.max(1, Math.min(width / 960, height / (tv ? 540 : 590)));
}

export function measureScreen(): void {
  const { clientWidth, clientHeight } = canvas;
  const density = devicePixelRatio;
  root.style.setProperty("--scale", `${scaleFor(clientWidth, clientHeight)}`);
  // The HUD's own scale, for the button and the notices beneath it.
  root.style.setProperty("--hud", `${Math.max(1, Math.sqrt((clientWidth * clientHeight) / (1280 * 720)))}`);
  size.width = Math.round(clientWidth * density);
  size.height = Math.round(clientHeight * density);
  size.density = density;
  size.unit = parseFloat(getComputedStyle(root).fontSize) / 16;
  const safe = getComputedStyle(byId("safe"));
  const inset = (padding: string) => parseFloat(padding) * density;
  const [left, right] = [inset(safe.paddingLeft), inset(safe.paddingRight)];
  tell(On.Resize, { ...size, left, right, top: inset(safe.paddingTop), bottom: inset(safe.paddingBottom) });
}

/** Browsers go full screen only for a press, and leave it on Escape. So in TV mode each press asks again. */
function fillScreen(): void {
  const pressed = navigator.userActivation?.isActive ?? true;
  if (tv && pressed && document.fullscreenEnabled && !document.fullscreenElement) {
    root.requestFullscreen({ navigationUI: "hide" }).catch(() => {});
  }
}

export function setTV(on: boolean): void {
  if (tv === on) return;
  tv = on;
  root.classList.toggle("tv", on);
  measureScreen();
  fillScreen();
  if (!on && document.fullscreenElement) document.exitFullscreen().catch(() => {});
}

let awake = false;
let lock: Promise<WakeLockSentinel | void> | undefined;

/** Browsers offer a wake lock only on a secure page, and drop it whenever the page is hidden. */
export function keepAwake(wanted: boolean): void {
  awake = wanted;
  void lock?.then((held) => held?.release());
  lock = wanted && !document.hidden ? navigator.wakeLock?.request("screen").catch(() => {}) : undefined;
}

export function watchScreen(): void {
  // The safe area's content also changes when a phone is turned end for end, and the window's size does not.
  new ResizeObserver(measureScreen).observe(byId("safe"));
  addEventListener("resize", measureScreen);
  screen.orientation?.addEventListener("change", measureScreen);
  document.addEventListener("visibilitychange", () => keepAwake(awake));
  addEventListener("click", fillScreen);
  addEventListener("keydown", (event) => event.key !== "Escape" && fillScreen());
  measureScreen();
}

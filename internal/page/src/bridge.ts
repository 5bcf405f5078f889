// All that the Go program calls, as the global "darkcosmos".
import { On, connect, connected, tell } from "./app.ts";
import { copy, watchClipboard } from "./clipboard.ts";
import { textWidth } from "./dom.ts";
import { canVibrate, pollPads, retellPads, vibrate, watchPads } from "./gamepad.ts";
import { watchKeyboard } from "./keyboard.ts";
import { keyLabel, watchLayout } from "./keynames.ts";
import { setTexts } from "./labels.ts";
import { reserveMarks } from "./marks.ts";
import { focus, measure, scrollTo, showPage, watchPages } from "./pages.ts";
import { dropStick, showStick, watchPointer } from "./pointer.ts";
import { watchPresses } from "./presses.ts";
import { keepAwake, setTV, watchScreen } from "./screen.ts";
import { speaker, watchForSound } from "./speaker.ts";
import { showUsing, startsByTouch } from "./using.ts";
import { drawMarks, keepPicture } from "./world.ts";

/** A faster screen gets every second frame. Frames are drawn by time, so motion stays even, and a phone stays cool. */
const MIN_FRAME_GAP = 1000 / 100;
let lastFrame = -Infinity;

function frame(now: number): void {
  if (connected()) requestAnimationFrame(frame);
  if (now - lastFrame < MIN_FRAME_GAP) return;
  lastFrame = now;
  pollPads();
  tell(On.Frame);
  showStick();
}

/** Releases go elsewhere from now on, and a hidden page gets no further frame. */
function letGo(): void {
  dropStick();
  retellPads();
  tell(On.Blur);
}

function start(program: (...args: unknown[]) => void): void {
  connect(program);
  watchScreen();
  watchPages();
  watchLayout();
  watchKeyboard();
  watchClipboard();
  watchPointer();
  watchPresses();
  watchPads();
  watchForSound();
  addEventListener("blur", letGo);
  document.addEventListener("visibilitychange", () => document.hidden && letGo());
  requestAnimationFrame(frame);
}

export const bridge = {
  start, showPage, focus, measure, scrollTo, startsByTouch, showUsing, keyLabel, copy, setTV, keepAwake, canVibrate,
  vibrate, speaker, reserveMarks, setTexts, drawMarks, keepPicture, textWidth,
};

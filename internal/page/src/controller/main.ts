// A phone as a gamepad: getting a seat, and saying why there is none.
import { byId, onTap } from "./elements.ts";
import { keep, lastHull, recall, token } from "./kept.ts";
import { dial, hangUp, send, watchLink } from "./link.ts";
import type { Challenge, End, Reply } from "./messages.ts";
import { prove, type RoomKey, stretch } from "./password.ts";
import { forgetScreen, isSeated, rename, showScreen, watchSeat } from "./seat.ts";
import { stick, watchStick } from "./stick.ts";
import { say, setStatus, showUnseated } from "./views.ts";

/** After this many milliseconds without a word, the host counts as gone. The page still keeps trying. */
const GONE = 5000;

/** Whether the present link has been given a seat. Until then the host takes nothing but hellos. */
let admitted = false;
/** The room that has asked for its password, and the key that was made of the answer. */
let lockedRoom = "";
let roomKey: RoomKey | undefined;
let ended: End["why"] | undefined;

function tell(text: string, again = ""): void {
  forgetScreen();
  say(text, again);
  showUnseated("message");
}

function join(): void {
  tell("Joining…");
  dial();
}

function hello(proof?: string): void {
  admitted = false;
  send({ do: "hello", token: token(), name: recall("name"), hull: lastHull(), proof });
}

function askPassword(trouble = ""): void {
  hangUp();
  forgetScreen();
  roomKey = undefined;
  byId<HTMLInputElement>("password-field").value = "";
  showUnseated("password", trouble);
}

function answer(challenge: Challenge): void {
  lockedRoom = challenge.room;
  if (roomKey?.room === lockedRoom) hello(prove(roomKey, challenge));
  else askPassword();
}

function end({ why, text }: End): void {
  if (why === "password") return askPassword(text);
  hangUp();
  ended = why;
  const labels: Partial<Record<End["why"], string>> = { replaced: "Use this tab", garbled: "Reload", refused: "Try again" };
  tell(text, labels[why] ?? "Join again");
}

function heard(reply: Reply): void {
  admitted = reply.screen !== undefined;
  if (reply.screen) showScreen(reply.screen);
  else if (reply.challenge) answer(reply.challenge);
  else if (reply.end) end(reply.end);
}

function sendStick(): void {
  if (admitted) send({ do: "stick", ...stick });
}

function pulse(quiet: number): void {
  sendStick();
  if (quiet > GONE) tell("The host does not answer. Check that its game is open, and that this phone is on its Wi-Fi. Still trying…");
  else if (quiet > 0 && isSeated()) setStatus("The link to the host is lost. Trying again…", true);
}

function onSubmit(form: "name" | "password", act: (text: string) => void): void {
  byId(`view-${form}`).addEventListener("submit", (event) => {
    event.preventDefault();
    const field = byId<HTMLInputElement>(`${form}-field`);
    if (!field.value.trim()) return;
    field.blur();
    act(field.value);
  });
}

onSubmit("name", (name) => {
  keep("name", name.trim());
  if (isSeated()) rename(recall("name"));
  else join();
});
onSubmit("password", (password) => {
  tell("Checking the password…");
  // The words are drawn before the work holds the page up.
  setTimeout(() => {
    roomKey = stretch(password, lockedRoom);
    dial();
  }, 50);
});
onTap(byId("again"), () => (ended === "garbled" ? location.reload() : join()));
addEventListener("contextmenu", (event) => event.target instanceof HTMLInputElement || event.preventDefault());
// Safari's pinch.
addEventListener("gesturestart", (event) => event.preventDefault());

watchLink({ opened: hello, heard, pulse });
watchStick(sendStick);
watchSeat();
if (recall("name")) join();
else showUnseated("name");

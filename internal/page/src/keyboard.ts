// Keys go to Go, unless they edit a field. Text never does: the browser types it, and the field tells.
import { On, tell } from "./app.ts";
import { nameOf } from "./keynames.ts";
import { focusField, shown } from "./pages.ts";
import { Device, use, using } from "./using.ts";

/** By the name of each key that is down, the page on which it went down. */
const held = new Map<string, string>();

/** What every browser reports for a key that an input method has taken. */
const TAKEN_BY_IME = 229;

function edits(field: HTMLInputElement, name: string, event: KeyboardEvent): boolean {
  if (name === "Left") return event.shiftKey || field.selectionEnd !== 0;
  if (name === "Right") return event.shiftKey || field.selectionStart !== field.value.length;
  return !["Up", "Down", "Return", "Escape", "Tab", "RightShift"].includes(name);
}

/** Windows reports AltGr as Control and Alt together. */
function types({ key, ctrlKey, altKey, metaKey }: KeyboardEvent): boolean {
  return ([...key].length === 1 || key === "Dead" || key === "Backspace") && !metaKey && (!ctrlKey || altKey);
}

function keyDown(event: KeyboardEvent): void {
  const name = nameOf(event);
  const field = event.target instanceof HTMLInputElement ? event.target : undefined;
  if (field && (event.isComposing || event.keyCode === TAKEN_BY_IME)) return;
  // In a field, the keys may be those on a phone's screen.
  if (!field || using !== Device.Touch) use(Device.KeysOrMouse);
  // A key that was held as the page changed neither types nor presses on the new one.
  if (event.repeat && held.get(name) !== shown.id) return event.preventDefault();
  held.set(name, shown.id);
  if (!name || (field && edits(field, name, event))) return;
  tell(On.KeyDown, name, event.repeat, event.ctrlKey || event.altKey || event.metaKey, event);
  if (!event.defaultPrevented && types(event)) focusField();
}

function keyUp(event: KeyboardEvent): void {
  // Go has taken Space, but Firefox would still click the button that has the focus by now.
  if (event.code === "Space" && !(event.target instanceof HTMLInputElement)) event.preventDefault();
  // A Mac reports no release of a key while Command is down.
  for (const name of event.key === "Meta" ? [...held.keys()] : [nameOf(event)]) {
    held.delete(name);
    tell(On.KeyUp, name);
  }
}

export function watchKeyboard(): void {
  addEventListener("keydown", keyDown);
  addEventListener("keyup", keyUp);
}

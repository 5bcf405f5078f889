// Keys go by their place on a US keyboard, as in the settings, so that W A S D lie together on every layout.

const NAMES: Record<string, string> = {
  ArrowUp: "Up", ArrowDown: "Down", ArrowLeft: "Left", ArrowRight: "Right", Enter: "Return", NumpadEnter: "Return",
  Backspace: "BackSpace", PageUp: "Prior", PageDown: "Next", ShiftLeft: "LeftShift", ShiftRight: "RightShift",
  ControlLeft: "LeftControl", ControlRight: "RightControl", AltLeft: "LeftAlt", AltRight: "RightAlt",
  Quote: "'", Comma: ",", Minus: "-", Period: ".", Slash: "/", Semicolon: ";", Equal: "=", BracketLeft: "[",
  Backslash: "\\", BracketRight: "]", Backquote: "`", NumpadMultiply: "*", NumpadAdd: "+", NumpadSubtract: "-",
  NumpadDivide: "/", NumpadDecimal: ".", GoBack: "Escape", BrowserBack: "Escape",
};

const nameOfCode = (code: string) => NAMES[code] ?? code.replace(/^(Key|Digit|Numpad)(?=.$)/, "");

/** A phone's keyboard and a TV's remote give no place, only a meaning. */
export const nameOf = (event: KeyboardEvent): string => nameOfCode(event.code || event.key);

/** By name, what is printed on the keys that layouts move about. */
const labels = new Map<string, string>();

function learn(code: string, printed: string): void {
  const name = nameOfCode(code);
  if (/^\D$/.test(name) && printed.length === 1 && !code.startsWith("Numpad")) labels.set(name, printed.toUpperCase());
}

export const keyLabel = (name: string): string => labels.get(name) ?? name;

/** Few browsers tell the layout, and only to a secure page. Otherwise each key is known once it has been pressed. */
export function watchLayout(): void {
  const { keyboard } = navigator as { keyboard?: { getLayoutMap?(): Promise<Map<string, string>> } };
  keyboard?.getLayoutMap?.().then((layout) => layout.forEach((printed, code) => learn(code, printed)), () => {});
  const plain = (event: KeyboardEvent) => !event.shiftKey && !event.altKey && !event.getModifierState("AltGraph");
  addEventListener("keydown", (event) => plain(event) && learn(event.code, event.key), true);
}

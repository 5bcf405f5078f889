// The way from the script into the Go program: app/internal/web/events_js.go has the other end.

/** The kinds of call, in Go's order. */
export enum On {
  Frame,
  Resize,
  Layout,
  Blur,
  KeyDown,
  KeyUp,
  Edit,
  Focus,
  Point,
  Button,
  PressBegin,
  PressEnd,
  Activate,
  Action,
  Stick,
  Pad,
  PadGone,
  Picture,
  Using,
}

/** render.Surface, in the screen's own pixels. */
export type Surface = Record<"width" | "height" | "density" | "left" | "top" | "right" | "bottom", number>;

interface Arguments {
  [On.Frame]: [];
  [On.Resize]: [Surface];
  [On.Layout]: [];
  [On.Blur]: [];
  [On.KeyDown]: [name: string, repeat: boolean, chord: boolean, event: KeyboardEvent];
  [On.KeyUp]: [name: string];
  [On.Edit]: [id: string, text: string];
  [On.Focus]: [id: string];
  /** x and y are both shares of the width. */
  [On.Point]: [x: number, y: number, finger: boolean];
  [On.Button]: [button: number, down: boolean];
  [On.PressBegin]: [id: string, unitsX: number, unitsY: number, millisecondsAgo: number];
  [On.PressEnd]: [id: string, shareOfWidth: number];
  [On.Activate]: [id: string];
  [On.Action]: [label: string];
  [On.Stick]: [x: number, y: number];
  /** buttons has a 0 or a 1 for each. There are neither buttons nor axes while the page lacks the focus. */
  [On.Pad]: [slot: number, id: string, standard: boolean, buttons: string, ...axes: number[]];
  [On.PadGone]: [slot: number];
  [On.Picture]: [name: string, pixels: number, take: (width: number, height: number, rgba: Uint8Array) => void];
  [On.Using]: [device: number];
}

let listener: ((...args: unknown[]) => void) | undefined;

/** Calls go to the program from now on, or with none, nowhere. */
export function connect(program?: typeof listener): void {
  listener = program;
}

export const connected = (): boolean => listener !== undefined;

export function tell<Kind extends On>(kind: Kind, ...args: Arguments[Kind]): void {
  listener?.(kind, ...args);
}

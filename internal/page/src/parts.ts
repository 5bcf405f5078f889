// Turns the parts of a page into HTML, and changes only what differs, so that a field keeps its focus and its
// composition, and a button the finger that is on it. Text only ever goes in as text.
import { On, tell } from "./app.ts";
import { cssColour, textWidth } from "./dom.ts";
import { size } from "./screen.ts";

type Flag = "bold" | "heading" | "centred" | "live" | "roomy" | "narrow" | "chosen" | "slider" | "on" | "secret"
  | "prose" | "offered" | "dim" | "playing";

/** The node of app/internal/web/tree_js.go, which leaves out what is zero. */
export type Node = { kind: string } & Partial<
  Record<"id" | "text" | "label" | "hint", string> &
    Record<"children" | "size" | "gap" | "share" | "lines" | "colour" | "edge" | "align", number> &
    Record<Flag, boolean>
>;

export interface Part extends Node {
  parts: Part[];
  /** The IDs of the first field and the first control in it. A part is known by these from one frame to the next. */
  field: string;
  control: string;
  /** What its element shows, to compare. */
  look: string;
}

export function nest(nodes: Node[]): Part {
  let next = 0;
  const take = (): Part => {
    const node = nodes[next++]!;
    const parts = Array.from({ length: node.children ?? 0 }, take);
    const first = (kind: "field" | "control") =>
      (node.kind === kind ? node.id : parts.find((part) => part[kind])?.[kind]) ?? "";
    return { ...node, parts, field: first("field"), control: first("control"), look: JSON.stringify(node) };
  };
  return take();
}

export const units = (length = 0): string => `${length / 16}rem`;

const TAGS: Record<string, string> = { control: "button", action: "button", field: "input", picture: "canvas" };

/** Above every field's own limit, so that its check still names that. */
const MAX_TEXT = 4096;

const shown = new WeakMap<Element, Part>();
const keyOf = (part: Part) => `${part.kind}\n${part.field || part.control}`;

/** Makes an element's children those parts. */
export function fill(parent: HTMLElement, parts: Part[]): void {
  const spare = [...parent.children] as HTMLElement[];
  const spareKeys = spare.map((element) => keyOf(shown.get(element)!));
  const elements = parts.map((part) => {
    const at = spareKeys.indexOf(keyOf(part));
    if (at < 0) return document.createElement(TAGS[part.kind] ?? "div");
    spareKeys.splice(at, 1);
    return spare.splice(at, 1)[0]!;
  });
  for (const element of spare) element.remove();
  elements.forEach((element, i) => {
    const part = parts[i]!;
    if (parent.children[i] !== element) parent.insertBefore(element, parent.children[i] ?? null);
    const changed = shown.get(element)?.look !== part.look;
    shown.set(element, part);
    if (changed || part.kind === "field") dress(element, part);
    if (part.kind !== "banner") fill(element, part.parts);
    if (part.kind === "control") describeControl(element, part);
  });
}

function setAttribute(element: Element, name: string, value: string | false | undefined): void {
  if (!value) element.removeAttribute(name);
  else if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

function dress(element: HTMLElement, part: Part): void {
  const { style, classList } = element;
  classList.add(part.kind);
  for (const flag of ["centred", "roomy", "narrow", "on"] as const) classList.toggle(flag, !!part[flag]);
  if (part.id) element.dataset.id = part.id;
  setAttribute(element, "aria-label", part.label);
  switch (part.kind) {
    case "space":
    case "tiles":
      return style.setProperty("--size", units(part.size));
    case "cell":
      classList.toggle("fixed", !!part.size);
      return style.setProperty("--size", units(part.size));
    case "row":
      classList.toggle("split", !!part.size);
      style.setProperty("--stack-below", units(part.size));
      return style.setProperty("--gap", units(part.gap));
    case "column":
      return style.setProperty("--gap", units(part.gap));
    case "panel":
    case "control":
      style.borderColor = cssColour(part.edge);
      style.backgroundColor = cssColour(part.colour);
      return;
    case "action":
      element.tabIndex = -1;
      classList.toggle("ready", part.share === 1);
      return style.setProperty("--share", `${part.share ?? 0}`);
    case "bar":
      element.setAttribute("role", "progressbar");
      element.setAttribute("aria-valuenow", percent(part));
      style.color = cssColour(part.colour);
      return style.setProperty("--share", `${part.share ?? 0}`);
    case "text":
      return dressText(element, part);
    case "banner":
      return dressBanner(element, part);
    case "picture":
      return dressPicture(element as HTMLCanvasElement, part);
    case "field":
      return dressField(element as HTMLInputElement, part);
  }
}

const percent = (part: Part) => `${Math.round(100 * (part.share ?? 0))}`;

function dressText(element: HTMLElement, part: Part): void {
  element.textContent = part.text ?? "";
  element.dir = "auto";
  element.classList.toggle("clipped", !!part.lines);
  setAttribute(element, "role", part.heading && "heading");
  setAttribute(element, "aria-level", part.heading && "1");
  Object.assign(element.style, {
    fontSize: units(part.size),
    fontWeight: part.bold ? "700" : "400",
    color: cssColour(part.colour),
    textAlign: ["left", "center", "right"][part.align ?? 0],
    webkitLineClamp: `${part.lines ?? ""}`,
  });
}

function dressBanner(element: HTMLElement, part: Part): void {
  const line = document.createElement("span");
  line.textContent = part.text ?? "";
  element.replaceChildren(line);
  element.style.color = cssColour(part.colour);
  element.style.setProperty("--size", units(part.size));
  element.style.setProperty("--ems", `${Math.max(0.1, textWidth(line.textContent))}`);
}

function dressField(input: HTMLInputElement, part: Part): void {
  const prose = !!part.prose;
  setAttribute(input, "type", part.secret ? "password" : "text");
  setAttribute(input, "placeholder", part.hint);
  setAttribute(input, "maxlength", `${MAX_TEXT}`);
  setAttribute(input, "dir", "auto");
  setAttribute(input, "autocomplete", "off");
  setAttribute(input, "autocorrect", prose ? "on" : "off");
  setAttribute(input, "autocapitalize", prose ? "sentences" : "off");
  setAttribute(input, "spellcheck", `${prose}`);
  setAttribute(input, "enterkeyhint", prose ? "send" : "go");
  if (input.value !== (part.text ?? "")) input.value = part.text ?? "";
  const newlyOffered = !!part.offered && !input.hasAttribute("data-offered");
  input.toggleAttribute("data-offered", !!part.offered);
  // Selecting takes the focus in some browsers, so a field without it waits until it gets it.
  if (newlyOffered && input === document.activeElement) selectDefault(input);
}

/** Has typing replace a field's text, if that is still its default. */
export function selectDefault(input: HTMLInputElement): void {
  if (input.hasAttribute("data-offered")) input.setSelectionRange(0, input.value.length);
}

const within = (part: Part, kind: string): Part | undefined =>
  part.kind === kind ? part : part.parts.map((inner) => within(inner, kind)).find(Boolean);

function describeControl(button: HTMLElement, part: Part): void {
  const knob = within(part, "knob");
  const bar = part.slider ? within(part, "bar") : undefined;
  setAttribute(button, "role", (knob && "switch") ?? (bar && "slider"));
  setAttribute(button, "aria-checked", knob && `${!!knob.on}`);
  setAttribute(button, "aria-valuenow", bar && percent(bar));
  setAttribute(button, "aria-current", part.chosen && "true");
}

/** Resizing a window makes many pictures. */
const MAX_PICTURES = 128;
const pictures = new Map<string, ImageData>();

function dressPicture(picture: HTMLCanvasElement, part: Part): void {
  picture.style.setProperty("--size", units(part.size));
  setAttribute(picture, "role", part.label && "img");
  setAttribute(picture, "aria-hidden", !part.label && "true");
  const pixels = Math.ceil((part.size ?? 0) * size.unit * size.density);
  const key = `${pixels} ${part.text}`;
  const show = (image: ImageData) => {
    if (shown.get(picture)?.look !== part.look) return;
    picture.width = image.width;
    picture.height = image.height;
    picture.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
  };
  const kept = pictures.get(key);
  if (kept) return show(kept);
  picture.width = picture.height = 1;
  tell(On.Picture, part.text ?? "", pixels, (width, height, rgba) => {
    const image = new ImageData(width, height);
    // Go's pixels have their alpha multiplied in, and a canvas's do not.
    for (let i = 0; i < rgba.length; i++) image.data[i] = i % 4 === 3 ? rgba[i]! : (255 * rgba[i]!) / rgba[i | 3]!;
    if (pictures.size === MAX_PICTURES) pictures.clear();
    pictures.set(key, image);
    show(image);
  });
}

/** Paints the pictures again, for a screen of another size. */
export function repaintPictures(parent: HTMLElement): void {
  for (const picture of parent.querySelectorAll("canvas")) dressPicture(picture, shown.get(picture)!);
}

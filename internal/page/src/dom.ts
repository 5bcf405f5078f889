// The fixed elements of index.html.

export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page lacks #${id}`);
  return element as Type;
}

export const root = document.documentElement;
export const canvas = byId<HTMLCanvasElement>("world");
export const page = byId("page");

/** A colour from Go's 0xRRGGBBAA. With none the style sheet's applies. */
export const cssColour = (rgba = 0): string => (rgba ? `#${rgba.toString(16).padStart(8, "0")}` : "");

const ruler = document.createElement("canvas").getContext("2d")!;
ruler.font = "700 100px system-ui, sans-serif";

/** The width of a bold line, in ems. */
export const textWidth = (text: string): number => ruler.measureText(text).width / 100;

// The HUD's words are HTML over the canvas, so that the system shapes any script, and a screen reader can read them.
import { byId, cssColour } from "./dom.ts";
import { at, colourOf, indexOf } from "./marks.ts";
import { size } from "./screen.ts";

const layer = byId("labels");

/** Each with what it shows, since even an idle change to an element costs a layout. */
const labels: { span: HTMLElement; text: string; look: string; place: string }[] = [];
let texts: string[] = [];

export function setTexts(joined: string): void {
  texts = joined.split("\0");
}

/** Shows those Text marks, and no others. */
export function showLabels(marks: number[]): void {
  for (const { span } of labels.splice(marks.length)) span.remove();
  marks.forEach((mark, i) => {
    labels[i] ??= { span: layer.appendChild(document.createElement("span")), text: "", look: "", place: "" };
    const label = labels[i];
    const { style } = label.span;
    const pixels = (n: number) => `${Math.round(at(mark, n)) / size.density}px`;

    const text = texts[indexOf(mark)] ?? "";
    if (text !== label.text) label.span.textContent = label.text = text;

    const place = `translate(${pixels(0)}, ${pixels(1)}) translate(${-100 * at(mark, 3)}%, -50%)`;
    if (place !== label.place) style.transform = label.place = place;

    const abgr = colourOf(mark);
    const look = `${abgr} ${pixels(2)} ${pixels(4)}`;
    if (look === label.look) return;
    label.look = look;
    style.color = cssColour(((abgr << 24) | ((abgr & 0xff00) << 8) | ((abgr >>> 8) & 0xff00) | 0xff) >>> 0);
    style.fontSize = pixels(2);
    style.maxWidth = at(mark, 4) ? `calc(${pixels(4)} + 0.5em)` : "";
  });
}

// A frame's render.Mark values, as Go lays them out in memory: a kind and an index of 16 bits each, a premultiplied
// RGBA colour, and eight floats. internal/game/render/list.go says what those mean for each kind.

export enum Kind {
  Sky,
  Rect,
  Band,
  Line,
  Facet,
  Sprite,
  Text,
  Horizon,
}

const WORDS = 10;

let words = new Uint32Array();
let floats = new Float32Array();

/** Returns the memory that Go copies each frame's marks to. */
export function reserveMarks(bytes: number): Uint8Array {
  words = new Uint32Array(bytes / 4);
  floats = new Float32Array(words.buffer);
  return new Uint8Array(words.buffer);
}

export const kindOf = (mark: number): Kind => words[mark * WORDS]! & 0xffff;
export const indexOf = (mark: number): number => words[mark * WORDS]! >>> 16;
export const colourOf = (mark: number): number => words[mark * WORDS + 1]!;
export const at = (mark: number, i: number): number => floats[mark * WORDS + 2 + i]!;

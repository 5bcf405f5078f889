// Turns marks into quads for the shader of shaders.ts, so that a whole frame is one call to draw.
import type { Slot } from "./atlas.ts";
import { at, colourOf } from "./marks.ts";

/** A vertex is x, y; u, v; inner, outer, half; and a colour. */
export const VERTEX_WORDS = 8;
/** As many as 16-bit indices reach. */
export const MAX_QUADS = 0x4000;

/** A ring with a hole of this radius is cut into pieces, to spare the GPU the hole's pixels. */
const LARGE_HOLE = 24;
const PIECES = 16;
const COS = Array.from({ length: PIECES + 1 }, (_, i) => Math.cos((2 * Math.PI * i) / PIECES));
const SIN = Array.from({ length: PIECES + 1 }, (_, i) => Math.sin((2 * Math.PI * i) / PIECES));

export class Quads {
  readonly floats = new Float32Array(MAX_QUADS * 4 * VERTEX_WORDS);
  private readonly words = new Uint32Array(this.floats.buffer);
  /** The words in use. */
  length = 0;
  private inner = 0;
  private outer = 0;
  private half = 0;
  private colour = 0;

  /** Whether any one mark may not fit. */
  get full(): boolean {
    return this.length > (MAX_QUADS - PIECES) * 4 * VERTEX_WORDS;
  }

  /** The vertices that follow cover what lies between two distances from a line 2 × half long. */
  private shape(mark: number, inner: number, outer: number, half: number): void {
    this.colour = colourOf(mark);
    this.inner = inner;
    this.outer = outer;
    this.half = half;
  }

  private solid(mark: number): void {
    this.shape(mark, -1, 1, 0);
  }

  private textured(mark: number): void {
    this.shape(mark, -1, -1, -1);
  }

  private vertex(x: number, y: number, u: number, v: number): void {
    const { floats, length } = this;
    floats[length] = x;
    floats[length + 1] = y;
    floats[length + 2] = u;
    floats[length + 3] = v;
    floats[length + 4] = this.inner;
    floats[length + 5] = this.outer;
    floats[length + 6] = this.half;
    this.words[length + 7] = this.colour;
    this.length = length + VERTEX_WORDS;
  }

  /** A box that reaches that far along and across a direction, with u and v its own coordinates. */
  private box(x: number, y: number, cos: number, sin: number, along: number, across: number): void {
    this.vertex(x - along * cos + across * sin, y - along * sin - across * cos, -along, -across);
    this.vertex(x + along * cos + across * sin, y + along * sin - across * cos, along, -across);
    this.vertex(x + along * cos - across * sin, y + along * sin + across * cos, along, across);
    this.vertex(x - along * cos - across * sin, y - along * sin + across * cos, -along, across);
  }

  rect(mark: number): void {
    const left = Math.round(at(mark, 0));
    const top = Math.round(at(mark, 1));
    const right = Math.round(at(mark, 0) + at(mark, 2));
    const bottom = Math.round(at(mark, 1) + at(mark, 3));
    this.solid(mark);
    this.vertex(left, top, 0, 0);
    this.vertex(right, top, 0, 0);
    this.vertex(right, bottom, 0, 0);
    this.vertex(left, bottom, 0, 0);
  }

  facet(mark: number): void {
    this.solid(mark);
    for (let i = 0; i < 8; i += 2) this.vertex(at(mark, i), at(mark, i + 1), 0, 0);
  }

  band(mark: number): void {
    const x = at(mark, 0);
    const y = at(mark, 1);
    const inner = at(mark, 2);
    const outer = at(mark, 3);
    this.shape(mark, inner, outer, 0);
    if (inner < LARGE_HOLE) return this.box(x, y, 1, 0, outer + 1, outer + 1);
    const far = (outer + 1) / Math.cos(Math.PI / PIECES);
    for (let i = 0; i < PIECES; i++) {
      this.spoke(x, y, i, inner - 1);
      this.spoke(x, y, i, far);
      this.spoke(x, y, i + 1, far);
      this.spoke(x, y, i + 1, inner - 1);
    }
  }

  private spoke(x: number, y: number, i: number, radius: number): void {
    this.vertex(x + radius * COS[i]!, y + radius * SIN[i]!, radius * COS[i]!, radius * SIN[i]!);
  }

  line(mark: number): void {
    const wayX = at(mark, 2) - at(mark, 0);
    const wayY = at(mark, 3) - at(mark, 1);
    const radius = at(mark, 4) / 2;
    const length = Math.sqrt(wayX * wayX + wayY * wayY);
    const cos = length ? wayX / length : 1;
    const sin = length ? wayY / length : 0;
    this.shape(mark, -1, radius, length / 2);
    this.box(at(mark, 0) + wayX / 2, at(mark, 1) + wayY / 2, cos, sin, length / 2 + radius + 1, radius + 1);
  }

  sprite(mark: number, slot: Slot): void {
    const x = at(mark, 0);
    const y = at(mark, 1);
    const angle = 2 * Math.PI * at(mark, 3);
    const half = (slot.width * at(mark, 4)) / 2;
    const cos = Math.cos(angle) * half;
    const sin = Math.sin(angle) * half;
    this.textured(mark);
    this.vertex(x - cos + sin, y - sin - cos, slot.left, slot.top);
    this.vertex(x + cos + sin, y + sin - cos, slot.right, slot.top);
    this.vertex(x + cos - sin, y + sin + cos, slot.right, slot.bottom);
    this.vertex(x - cos - sin, y - sin + cos, slot.left, slot.bottom);
  }

  horizon(mark: number, slot: Slot): void {
    this.textured(mark);
    this.vertex(0, at(mark, 0), slot.left, slot.top);
    this.vertex(at(mark, 1), at(mark, 0), slot.right, slot.top);
    this.vertex(at(mark, 1), at(mark, 2), slot.right, slot.bottom);
    this.vertex(0, at(mark, 2), slot.left, slot.bottom);
  }

  /** The whole screen, with u and v counting tiles. */
  sky(mark: number, width: number, height: number): void {
    const side = at(mark, 2);
    const u = at(mark, 0) / side;
    const v = at(mark, 1) / side;
    this.textured(mark);
    this.vertex(0, 0, u, v);
    this.vertex(width, 0, u + width / side, v);
    this.vertex(width, height, u + width / side, v + height / side);
    this.vertex(0, height, u, v + height / side);
  }
}

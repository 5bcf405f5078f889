// One texture that holds every sprite in use, in rows. When it is full it starts afresh.
import { Kind, at, indexOf, kindOf } from "./marks.ts";

/** A picture's place in the texture, from 0 to 1, and its width in pixels. */
export interface Slot {
  left: number;
  top: number;
  right: number;
  bottom: number;
  width: number;
  /** What it was painted for. */
  version: number;
}

/** Holds every sprite of a fight on a 4K screen. */
const SIDE = 2048;

const keyOf = (mark: number) => (kindOf(mark) === Kind.Sprite ? indexOf(mark) + 1 : 0);
const versionOf = (mark: number) => (kindOf(mark) === Kind.Sprite ? at(mark, 2) : at(mark, 1) * 0x10000 + at(mark, 2));

export function smoothTexture(gl: WebGLRenderingContext, unit: number): void {
  gl.activeTexture(gl.TEXTURE0 + unit);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
}

export class Atlas {
  private readonly slots: Slot[] = [];
  /** Where the next picture goes, and where the next row starts. */
  private x = 0;
  private y = 0;
  private below = 0;

  constructor(private readonly gl: WebGLRenderingContext, private readonly unit: number) {
    smoothTexture(gl, unit);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, SIDE, SIDE, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
  }

  find(mark: number): Slot | undefined {
    const slot = this.slots[keyOf(mark)];
    return slot?.version === versionOf(mark) ? slot : undefined;
  }

  keep(mark: number, width: number, height: number, rgba: Uint8Array): void {
    if (this.x + width > SIDE) [this.x, this.y] = [0, this.below];
    if (this.y + height > SIDE) {
      this.slots.length = 0;
      this.x = this.y = this.below = 0;
    }
    const { gl, x, y } = this;
    gl.activeTexture(gl.TEXTURE0 + this.unit);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, x, y, width, height, gl.RGBA, gl.UNSIGNED_BYTE, rgba);
    // From the middle of the first pixel to that of the last, so that no neighbour shows.
    this.slots[keyOf(mark)] = {
      left: (x + 0.5) / SIDE, right: (x + width - 0.5) / SIDE, top: (y + 0.5) / SIDE, bottom: (y + height - 0.5) / SIDE,
      width: width - 1, version: versionOf(mark),
    };
    this.x += width;
    this.below = Math.max(this.below, y + height);
  }
}

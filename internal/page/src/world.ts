// Draws a frame's marks on the canvas, at the screen's own resolution unless the device is slow.
// app/internal/web/world_js.go asks.
import { Atlas, smoothTexture } from "./atlas.ts";
import { canvas } from "./dom.ts";
import { showLabels } from "./labels.ts";
import { Kind, indexOf, kindOf } from "./marks.ts";
import { MAX_QUADS, Quads, VERTEX_WORDS } from "./quads.ts";
import { measureScreen, size } from "./screen.ts";
import { ATTRIBUTES, MARKS, type Program, SKY, link } from "./shaders.ts";

const [ATLAS_UNIT, SKY_UNIT] = [0, 1];

/** All that is lost with a WebGL context, as when a phone puts the page away. */
class Painter {
  private readonly quads = new Quads();
  private readonly atlas: Atlas;
  private readonly sky: Program;
  private readonly marks: Program;
  private palette = -1;
  private resolution = 1;

  constructor(private readonly gl: WebGLRenderingContext) {
    this.atlas = new Atlas(gl, ATLAS_UNIT);
    smoothTexture(gl, SKY_UNIT);
    this.sky = link(gl, SKY, SKY_UNIT);
    this.marks = link(gl, MARKS, ATLAS_UNIT);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);

    const corners = [0, 1, 2, 0, 2, 3];
    const indices = new Uint16Array(6 * MAX_QUADS).map((_, i) => 4 * Math.floor(i / 6) + corners[i % 6]!);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    const stride = 4 * VERTEX_WORDS;
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, stride, 0);
    gl.vertexAttribPointer(1, 2, gl.FLOAT, false, stride, 8);
    gl.vertexAttribPointer(2, 3, gl.FLOAT, false, stride, 16);
    gl.vertexAttribPointer(3, 4, gl.UNSIGNED_BYTE, true, stride, 28);
    ATTRIBUTES.forEach((_, i) => gl.enableVertexAttribArray(i));
  }

  keep(mark: number, width: number, height: number, rgba: Uint8Array): void {
    const { gl } = this;
    if (kindOf(mark) !== Kind.Sky) return this.atlas.keep(mark, width, height, rgba);
    this.palette = indexOf(mark);
    gl.activeTexture(gl.TEXTURE0 + SKY_UNIT);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, rgba);
  }

  private lacks(mark: number): boolean {
    const kind = kindOf(mark);
    if (kind === Kind.Sky) return indexOf(mark) !== this.palette;
    return (kind === Kind.Sprite || kind === Kind.Horizon) && !this.atlas.find(mark);
  }

  draw(count: number, resolution: number): number {
    for (let mark = 0; mark < count; mark++) if (this.lacks(mark)) return mark;
    const { gl, quads, atlas } = this;
    const [width, height] = [Math.round(size.width * resolution), Math.round(size.height * resolution)];
    this.resolution = resolution;
    if (canvas.width !== width || canvas.height !== height) {
      canvas.width = width;
      canvas.height = height;
    }
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    const texts: number[] = [];
    for (let mark = 0; mark < count; mark++) {
      switch (kindOf(mark)) {
        case Kind.Sky:
          quads.sky(mark, size.width, size.height);
          gl.disable(gl.BLEND);
          this.flush(this.sky);
          gl.enable(gl.BLEND);
          break;
        case Kind.Rect:
          quads.rect(mark);
          break;
        case Kind.Band:
          quads.band(mark);
          break;
        case Kind.Line:
          quads.line(mark);
          break;
        case Kind.Facet:
          quads.facet(mark);
          break;
        case Kind.Sprite:
          quads.sprite(mark, atlas.find(mark)!);
          break;
        case Kind.Horizon:
          quads.horizon(mark, atlas.find(mark)!);
          break;
        case Kind.Text:
          texts.push(mark);
      }
      if (quads.full) this.flush(this.marks);
    }
    this.flush(this.marks);
    showLabels(texts);
    return -1;
  }

  private flush({ program, screen, resolution }: Program): void {
    const { gl, quads } = this;
    gl.useProgram(program);
    gl.uniform2f(screen, size.width, size.height);
    gl.uniform1f(resolution, this.resolution);
    gl.bufferData(gl.ARRAY_BUFFER, quads.floats.subarray(0, quads.length), gl.STREAM_DRAW);
    gl.drawElements(gl.TRIANGLES, (6 * quads.length) / (4 * VERTEX_WORDS), gl.UNSIGNED_SHORT, 0);
    quads.length = 0;
  }
}

let painter: Painter | undefined;

/** Returns false if the browser has no WebGL. */
export function openWorld(): boolean {
  const gl = canvas.getContext("webgl", { alpha: false, antialias: false, depth: false });
  if (!gl) return false;
  painter = new Painter(gl);
  canvas.addEventListener("webglcontextlost", (event) => {
    event.preventDefault(); // asks for it back
    painter = undefined;
  });
  canvas.addEventListener("webglcontextrestored", () => {
    painter = new Painter(gl);
    measureScreen();
  });
  return true;
}

/** Draws that many marks and returns -1, or else returns the first whose picture Go must paint. */
export const drawMarks = (count: number, resolution: number): number => painter?.draw(count, resolution) ?? -1;

export function keepPicture(mark: number, width: number, height: number, rgba: Uint8Array): void {
  painter?.keep(mark, width, height, rgba);
}

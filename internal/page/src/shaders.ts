// The two programs that draw the quads of quads.ts. They need no more than WebGL 1.

/** In the order of a vertex's words. */
export const ATTRIBUTES = ["place", "local", "shape", "colour"];

const VERTEX = `
attribute vec2 place, local;
attribute vec3 shape;
attribute vec4 colour;
uniform vec2 screen;
varying vec2 uv;
varying vec3 edges;
varying vec4 tint;
void main() {
  gl_Position = vec4((2.0 * place / screen - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
  uv = local;
  edges = shape;
  tint = colour;
}`;

const FRAGMENT_HEAD = `
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
precision mediump float;
#endif
uniform sampler2D picture;
varying vec2 uv;
`;

/** A little noise keeps the stretched clouds from showing bands. */
export const SKY = `${FRAGMENT_HEAD}
void main() {
  float grain = fract(52.98 * fract(dot(gl_FragCoord.xy, vec2(0.0671, 0.00584)))) - 0.5;
  gl_FragColor = vec4(texture2D(picture, uv).rgb + grain / 255.0, 1.0);
}`;

/** A negative half length marks a sprite. */
export const MARKS = `${FRAGMENT_HEAD}
uniform float resolution;
varying vec3 edges;
varying vec4 tint;
void main() {
  float away = length(vec2(max(abs(uv.x) - edges.z, 0.0), uv.y));
  vec2 inside = clamp((edges.xy - away) * resolution + 0.5, 0.0, 1.0);
  vec4 sprite = texture2D(picture, uv);
  gl_FragColor = edges.z < -0.5 ? sprite : tint * (inside.y - inside.x);
}`;

export interface Program {
  program: WebGLProgram;
  screen: WebGLUniformLocation | null;
  resolution: WebGLUniformLocation | null;
}

/** Makes a program that reads its picture from that texture unit. */
export function link(gl: WebGLRenderingContext, fragment: string, unit: number): Program {
  const program = gl.createProgram();
  for (const [type, source] of [[gl.VERTEX_SHADER, VERTEX], [gl.FRAGMENT_SHADER, fragment]] as const) {
    const shader = gl.createShader(type);
    if (!shader) break; // the context is lost, and will be set up again
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  ATTRIBUTES.forEach((name, i) => gl.bindAttribLocation(program, i, name));
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
    throw new Error(`WebGL refuses a shader: ${gl.getProgramInfoLog(program)}`);
  }
  gl.useProgram(program);
  gl.uniform1i(gl.getUniformLocation(program, "picture"), unit);
  return { program, screen: gl.getUniformLocation(program, "screen"), resolution: gl.getUniformLocation(program, "resolution") };
}

// Draws a room of a snapshot on a canvas.

export const tints = ["#3cdcff", "#ffb838", "#b88cff", "#5ce884"];

const hull = new Path2D("M1.2 0 L-0.8 0.8 L-0.4 0 L-0.8 -0.8 Z");
// closest is the least height of the live view, and margin what it keeps around the ships, in arena units.
const closest = 900, margin = 300;

const shipsOf = (room) => room.pilots.filter((pilot) => pilot.position);
const whole = (arena) => ({ x: arena.width / 2, y: arena.height / 2, width: arena.width, height: arena.height });

// clear fits a canvas's pixels to its place on the page. It returns nothing for one that is not shown.
function clear(canvas) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio), height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (!width || !height) return null;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  pen.clearRect(0, 0, width, height);
  return pen;
}

function discs(pen, colour, list, size) {
  pen.fillStyle = colour;
  pen.beginPath();
  for (const [x, y, radius = size] of list) {
    pen.moveTo(x, y);
    pen.arc(x, y, radius, 0, 2 * Math.PI);
  }
  pen.fill();
}

// paint shows at least a view of the arena in a box of pixels. Ships are far larger than life, to be seen across a hall.
function paint(pen, box, view, arena, room, named) {
  const scale = Math.min(box.width / view.width, box.height / view.height);
  // The view stops at the arena's edges.
  const middle = (at, seen, side) => (seen >= side ? side / 2 : Math.min(Math.max(at, seen / 2), side - seen / 2));
  const x = middle(view.x, box.width / scale, arena.width), y = middle(view.y, box.height / scale, arena.height);
  const ship = Math.max(Math.min(box.width, box.height) / 36, 4) / scale;
  pen.save();
  pen.translate(box.x + box.width / 2, box.y + box.height / 2);
  pen.scale(scale, scale);
  pen.translate(-x, -y);
  pen.fillStyle = "#070a16";
  pen.fillRect(0, 0, arena.width, arena.height);
  pen.strokeStyle = named ? "#121933" : "#55649c";
  pen.lineWidth = 2 / scale;
  pen.strokeRect(0, 0, arena.width, arena.height);
  for (let line = 0; named && line < Math.max(arena.width, arena.height); line += 200) {
    pen.strokeRect(0, 0, Math.min(line, arena.width), arena.height);
    pen.strokeRect(0, 0, arena.width, Math.min(line, arena.height));
  }
  discs(pen, "#2c3659", arena.rocks);
  discs(pen, "#ff4560", room.enemies ?? [], ship / 2.8);
  if (room.boss) discs(pen, "#ff4fb0", [[room.boss.x, room.boss.y]], ship * 1.8);
  pen.font = `bold ${ship * 1.1}px system-ui, sans-serif`;
  pen.textAlign = "center";
  const labels = [];
  for (const pilot of shipsOf(room)) {
    const crowded = labels.some((at) => Math.abs(at.x - pilot.position.x) < 5 * ship && Math.abs(at.y - pilot.position.y) < 1.2 * ship);
    if (!crowded) labels.push(pilot.position);
    pen.save();
    pen.translate(pilot.position.x, pilot.position.y);
    pen.globalAlpha = pilot.state === "flying" ? 1 : 0.4;
    pen.fillStyle = tints[pilot.id];
    if (named && !crowded) pen.fillText([...pilot.name].slice(0, 12).join(""), 0, -1.5 * ship);
    pen.rotate(pilot.heading);
    pen.scale(ship, ship);
    pen.fill(hull);
    pen.restore();
  }
  pen.restore();
}

export function drawMap(canvas, arena, room) {
  const pen = clear(canvas);
  if (pen) paint(pen, { x: 0, y: 0, width: canvas.width, height: canvas.height }, whole(arena), arena, room, false);
}

function around(ships) {
  const xs = ships.map((ship) => ship.position.x), ys = ships.map((ship) => ship.position.y);
  const left = Math.min(...xs), right = Math.max(...xs), top = Math.min(...ys), bottom = Math.max(...ys);
  return {
    x: (left + right) / 2, y: (top + bottom) / 2,
    width: Math.max(closest, right - left + 2 * margin), height: Math.max(closest, bottom - top + 2 * margin),
  };
}

let camera = {};

// drawLive follows the crew, with the whole arena in a corner.
export function drawLive(canvas, arena, room) {
  const pen = clear(canvas), ships = shipsOf(room), now = performance.now();
  if (!pen) return;
  const view = ships.length ? around(ships) : whole(arena), scene = room.id + room.arena;
  const lag = camera.scene === scene ? Math.exp((camera.at - now) / 400) : 0;
  for (const key of lag ? Object.keys(view) : []) view[key] += (camera.view[key] - view[key]) * lag;
  camera = { scene, view, at: now };
  paint(pen, { x: 0, y: 0, width: canvas.width, height: canvas.height }, view, arena, room, true);
  const side = Math.min(canvas.width, canvas.height) / 4 / Math.max(arena.width, arena.height);
  const width = arena.width * side, height = arena.height * side;
  paint(pen, { x: canvas.width - width - 8, y: 8, width, height }, whole(arena), arena, room, false);
}

"use strict";
// Draws the server's snapshots. Players' text only ever goes into textContent.

const tints = ["#3cdcff", "#ffb838", "#b88cff", "#5ce884"];
const main = document.getElementById("rooms");
const cards = new Map(); // by room id
let pending = null;

const clone = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);

function write(parent, selector, text) {
  const node = parent.querySelector(selector);
  if (node.textContent !== text) node.textContent = text;
}

// fill gives a list one child for each item.
function fill(list, template, items, show) {
  while (list.children.length > items.length) list.lastChild.remove();
  while (list.children.length < items.length) list.append(clone(template));
  items.forEach((item, i) => show(list.children[i], item));
}

function describe(room) {
  const seconds = Math.floor(room.tick / 60);
  const run = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")} · wave ${room.wave} · ${room.gold} gold`;
  const phase = {
    lobby: room.pilots.length ? "Getting ready" : "Open",
    countdown: `Starting in ${room.countdown}`,
    running: run,
    paused: `Paused · ${run}`,
    saved: "Saved, waiting for its pilots",
  }[room.phase];
  return [room.password && "Private", phase, room.spectators && `${room.spectators} watching`].filter(Boolean).join(" · ");
}

async function loadArena(card, room) {
  card.loading = true;
  try {
    const response = await fetch(`arena/${room.id}`);
    if (response.ok) card.arena = await response.json();
  } catch {
    // The next snapshot asks again.
  }
  card.loading = false;
}

function draw(canvas, arena, room) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio), height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const scale = Math.min(width / arena.width, height / arena.height);
  const pen = canvas.getContext("2d");
  pen.resetTransform();
  pen.clearRect(0, 0, width, height);
  pen.setTransform(scale, 0, 0, scale, (width - arena.width * scale) / 2, 0);
  pen.fillStyle = "#070a16";
  pen.fillRect(0, 0, arena.width, arena.height);
  const discs = (colour, list, size) => {
    pen.fillStyle = colour;
    pen.beginPath();
    for (const [x, y, radius = size] of list) {
      pen.moveTo(x, y);
      pen.arc(x, y, radius, 0, 2 * Math.PI);
    }
    pen.fill();
  };
  // Ships are drawn far larger than life, to be seen from across a room.
  const ship = Math.max(arena.width / 70, 5 / scale);
  discs("#2c3659", arena.rocks);
  discs("#ff4560", room.enemies ?? [], ship / 3.5);
  if (room.boss) discs("#ff4fb0", [[room.boss.x, room.boss.y]], ship * 1.4);
  for (const pilot of room.pilots.filter((p) => p.position)) {
    pen.save();
    pen.translate(pilot.position.x, pilot.position.y);
    pen.rotate(pilot.heading);
    pen.scale(ship, ship);
    pen.globalAlpha = pilot.state === "flying" ? 1 : 0.4;
    pen.fillStyle = tints[pilot.id];
    pen.fill(new Path2D("M1.2 0 L-0.8 0.8 L-0.4 0 L-0.8 -0.8 Z"));
    pen.restore();
  }
}

function showRoom(room) {
  if (!cards.has(room.id)) cards.set(room.id, { node: main.appendChild(clone("room")) });
  const card = cards.get(room.id), { node } = card;
  write(node, "h2 .name", room.name);
  write(node, ".phase", describe(room));
  fill(node.querySelector(".pilots"), "pilot", room.pilots, (item, pilot) => {
    item.style.color = tints[pilot.id];
    write(item, ".name", pilot.name);
    write(item, ".state", pilot.state === "flying" ? "" : pilot.state);
    write(item, ".ping", pilot.state === "away" ? "" : `${Math.round(pilot.ping_ms)} ms`);
  });
  fill(node.querySelector(".chat"), "line", room.chat ?? [], (item, line) => {
    write(item, ".from", `${line.from}:`);
    write(item, ".text", line.text);
  });
  if (card.arena?.id !== room.arena && !card.loading) loadArena(card, room);
}

function show() {
  const frame = pending;
  pending = null;
  document.body.classList.remove("lost");
  write(document, "#name", frame.name);
  write(document, "#join", frame.address ? `Join at ${frame.address}` : "No network yet");
  write(document, "#players", `${frame.players} of ${frame.max_players} players${frame.sign_in ? " · sign-in needed" : ""}`);
  for (const [id, card] of cards) {
    if (frame.rooms.some((room) => room.id === id)) continue;
    card.node.remove();
    cards.delete(id);
  }
  const columns = Math.ceil(Math.sqrt(frame.rooms.length));
  main.style.setProperty("--columns", columns);
  main.style.setProperty("--size", `${Math.min(1.3, 1.5 / Math.sqrt(columns))}rem`);
  frame.rooms.forEach(showRoom);
  // Drawing reads sizes, so it comes after all changes to the page.
  for (const room of frame.rooms) {
    const { node, arena } = cards.get(room.id);
    if (arena) draw(node.querySelector("canvas"), arena, room);
  }
}

function follow() {
  const source = new EventSource("snapshots");
  source.onmessage = (event) => {
    if (!pending) requestAnimationFrame(show);
    pending = JSON.parse(event.data);
  };
  // A browser gives up by itself after a refusal, so this always starts afresh.
  source.onerror = () => {
    source.close();
    setTimeout(follow, 1000);
    requestAnimationFrame(() => {
      document.body.classList.add("lost");
      write(document, "#players", "The server does not answer. Trying again…");
    });
  };
}
follow();

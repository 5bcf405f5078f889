// Shows the server's snapshots. Players' text only ever goes into textContent.

import { drawLive, drawMap, tints } from "./map.js";

// lostAfter is well over the longest that a server waits between snapshots. In milliseconds, as is retryAfter.
const lostAfter = 3500, retryAfter = 1500;
// Up to fewRooms stand under the QR code, and up to mappedRooms have a map each.
const fewRooms = 2, mappedRooms = 5;

const find = (selector) => document.querySelector(selector);
const clone = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);

function write(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// fill gives a list one child for each item.
function fill(list, template, items, show) {
  while (list.children.length > items.length) list.lastChild.remove();
  while (list.children.length < items.length) list.append(clone(template));
  items.forEach((item, i) => show(list.children[i], item));
}

const clock = (ticks) => `${Math.floor(ticks / 3600)}:${String(Math.floor(ticks / 60) % 60).padStart(2, "0")}`;

function describe(room, timed) {
  const run = `${room.gold} gold · wave ${room.wave}${timed ? ` · ${clock(room.tick)}` : ""}`;
  const phase = {
    lobby: room.pilots.length ? "Getting ready" : "Open",
    countdown: `Starting in ${room.countdown}`,
    running: run,
    paused: `${run} · paused`,
    saved: "Saved, waiting for its pilots",
  }[room.phase];
  const door = room.closed && room.phase !== "saved" ? "Closed" : room.password && "Private";
  return [door, phase, room.spectators && `${room.spectators} watching`].filter(Boolean).join(" · ");
}

// titleOf parts a room's name into what may be cut short and its number. The server's name is on the screen already.
function titleOf(room, server) {
  const [, base = room.name, number] = room.name.match(/^(.+)( \d+)$/) ?? [];
  if (server.length > 12 && room.name === server) return ["Room 1"];
  if (server.length > 12 && base === server) return [`Room${number}`];
  return number ? [base, number] : [base];
}

// arenas are by room and arena, since a saved run keeps the content that it began with. null is one on its way.
const arenas = new Map();

async function loadArena(key, room) {
  arenas.set(key, null);
  try {
    const arena = await (await fetch(`arena/${room.id}`, { signal: AbortSignal.timeout(lostAfter) })).json();
    if (arena.id === room.arena) return arenas.set(key, arena);
  } catch {
    // A later snapshot asks again.
  }
  arenas.delete(key);
}

// draw also fetches the arena of a map that is not shown, since any run may take the lead.
function draw(how, canvas, room) {
  const key = `${room.id} ${room.arena}`;
  if (!arenas.has(key) && (canvas.clientWidth || room.tick)) loadArena(key, room);
  const arena = arenas.get(key);
  canvas.style.visibility = arena ? "" : "hidden";
  if (arena) how(canvas, arena, room);
}

function showRoom(node, room, frame) {
  const part = (selector) => node.querySelector(selector);
  fill(part(".title"), "part", titleOf(room, frame.name), write);
  write(part(".phase"), describe(room, room.id === frame.leading));
  fill(part(".pilots"), "pilot", room.pilots, (item, pilot) => {
    item.style.color = tints[pilot.id];
    item.style.opacity = pilot.state === "away" ? 0.6 : "";
    item.style.setProperty("--health", `${(100 * pilot.health) / pilot.max_health || 0}%`);
    write(item.querySelector(".name"), pilot.name);
    write(item.querySelector(".state"), pilot.state === "flying" ? "" : pilot.state);
    write(item.querySelector(".ping"), pilot.state === "away" ? "" : `${Math.round(pilot.ping_ms)} ms`);
  });
  fill(part(".chat"), "line", (room.chat ?? []).filter((line) => !line.announcement).slice(-3), (item, line) => {
    write(item.querySelector(".from"), `${line.from}:`);
    write(item.querySelector(".text"), line.text);
  });
}

function showRooms(frame) {
  const main = find("main"), leading = frame.rooms.find((room) => room.id === frame.leading);
  const others = frame.rooms.filter((room) => room !== leading), cards = find("#rooms");
  main.classList.toggle("idle", !leading);
  main.classList.toggle("many", others.length > fewRooms);
  main.classList.toggle("crowded", others.length > mappedRooms);
  main.style.setProperty("--columns", 1 + [6, 18, 33].filter((most) => others.length > most).length);
  if (leading) showRoom(find("#leading"), leading, frame);
  fill(cards, "room", others, (card, room) => {
    showRoom(card, room, frame);
    write(card.querySelector(".number"), `/${room.number}`);
    card.classList.toggle("open", room.phase === "lobby" && room.pilots.length < 4 && !room.password && !room.closed);
  });
  // Drawing reads sizes, so it comes after all changes to the page.
  if (leading) draw(drawLive, find("#leading canvas"), leading);
  others.forEach((room, i) => draw(drawMap, cards.children[i].querySelector("canvas"), room));
  for (const key of arenas.keys()) if (!frame.rooms.some((room) => key.startsWith(room.id))) arenas.delete(key);
}

function showJoin({ address, link, sign_in: signIn }) {
  const verb = matchMedia("(pointer: coarse)").matches ? "Tap the code" : "Scan";
  const how = link ? `${verb} to play in your browser, or type` : "In the Dark Cosmos app, scan this or type";
  write(find("#how"), address ? how + (signIn ? " this and your invite code:" : "") : "The server has no network yet.");
  const [, host, port = ""] = address.match(/^(.*?)(:\d+)?$/);
  write(find("#host"), host);
  write(find("#port"), port);
  find("#address").style.setProperty("--letters", address.length);
  const qr = find("#qr"), target = link || `darkcosmos://${address}`;
  qr.hidden = !address;
  if (address && qr.dataset.target !== target) {
    qr.dataset.target = find("#play").href = target;
    qr.src = `qr.svg?${encodeURIComponent(target)}`;
    qr.onerror = () => delete qr.dataset.target;
  }
}

function showPlaces({ players, kept_seats: kept, max_players: most }) {
  const full = players + kept >= most;
  const detail = kept ? `, with ${kept} kept ${kept === 1 ? "seat" : "seats"}` : "";
  write(find("#players"), `${full ? "Full: " : ""}${players + kept} of ${most} players${detail}`);
  find("#players").classList.toggle("full", full);
}

function show(frame) {
  find("main").hidden = false;
  write(find("#name"), frame.name);
  showPlaces(frame);
  const banner = find("#banner"), text = frame.announcement?.text ?? "";
  banner.hidden = !text;
  banner.classList.toggle("long", text.length > 100);
  write(banner.firstChild, text);
  showJoin(frame);
  fill(find("#best ol"), "crew", frame.best_crews, (item, crew) => {
    write(item.querySelector(".names"), crew.pilots.join(", "));
    write(item.querySelector(".gold"), `${crew.gold} gold · ${clock(crew.ticks)}`);
  });
  showRooms(frame);
}

let source = null, pending = null, heardAt = performance.now(), askedAt = heardAt;

function ask() {
  source?.close();
  askedAt = performance.now();
  // A phone leaves the full rate to the big screens.
  source = new EventSource(Math.min(screen.width, screen.height) < 600 ? "snapshots?brief&slow" : "snapshots?brief");
  source.onerror = () => source.close();
  source.onmessage = (event) => {
    if (!pending) {
      requestAnimationFrame(() => {
        const frame = JSON.parse(pending);
        pending = null;
        show(frame);
      });
    }
    pending = event.data;
    heardAt = performance.now();
  };
}

// A server that is frozen or cut off ends no connection, so only its silence counts.
function watch() {
  const now = performance.now(), lost = now - heardAt > lostAfter;
  document.body.classList.toggle("lost", lost);
  find("#lost").hidden = !lost;
  write(find("#lost"), lost ? "The server does not answer. Trying again…" : "");
  if (source.readyState === EventSource.CLOSED ? now - askedAt > retryAfter : lost && now - askedAt > lostAfter) ask();
}

ask();
setInterval(watch, 200);

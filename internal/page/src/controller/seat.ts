// What a phone with a seat shows, and what its buttons send.
import { byId, fillCards, onTap, onTouch, write } from "./elements.ts";
import { keep, recall } from "./kept.ts";
import { send } from "./link.ts";
import type { Key, Lobby, Offer, Screen, Ship } from "./messages.ts";
import { canVibrate, feel, switchVibration, vibrates } from "./vibration.ts";
import { say, setStatus, show, type View } from "./views.ts";

/** New cards take no press for this many milliseconds, since a thumb is still on its way to Dash. */
const CARDS_ARM = 500;
const ABILITIES = ["dash", "decoy", "drones"] as const;
const KEYS: Key[] = ["Up", "Down", "Left", "Right", "Return", "Escape"];

let screen: Screen | undefined;
/** What the player has opened over the game's own view. */
let opened: "menu" | "leave" | "remote" | "name" | undefined;
let offeredAt = 0;

function drawLobby({ ready, hull, hulls }: Lobby): void {
  const lines = hulls.map((h, i) => [h.name, h.owned ? (i === hull ? "Your hull" : "") : "Locked", h.description]);
  const choose = (index: number): void => {
    keep("hull", String(index));
    send({ do: "hull", hull: index });
  };
  const cards = fillCards(byId("hulls"), lines, (card, index) => onTap(card, () => choose(index)));
  for (const [index, card] of cards.entries()) {
    card.disabled = !hulls[index]?.owned;
    card.setAttribute("aria-pressed", String(index === hull));
  }
  write(byId("ready"), ready ? "You are ready. Tap to wait" : "Ready");
  byId("ready").setAttribute("aria-pressed", String(ready));
}

function drawShip(ship: Ship): void {
  const bar = byId("bar");
  bar.style.setProperty("--share", `${(100 * ship.health) / ship.maxHealth}%`);
  bar.classList.toggle("low", ship.health * 4 <= ship.maxHealth);
  bar.setAttribute("aria-valuenow", String(ship.health));
  bar.setAttribute("aria-valuemax", String(ship.maxHealth));
  byId("view-flight").classList.toggle("down", ship.downed);
  for (const ability of ABILITIES) {
    byId(ability).style.setProperty("--share", `${ship[ability]}%`);
    byId(ability).classList.toggle("charged", ship[ability] === 100);
  }
}

function pick(choice: number): void {
  const offer = screen?.ship?.offer;
  if (offer) send({ do: "pick", roll: offer.roll, choice });
}

function reroll(): void {
  const offer = screen?.ship?.offer;
  if (offer) send({ do: "reroll", roll: offer.roll });
}

const armed = (): boolean => performance.now() - offeredAt > CARDS_ARM;

function drawOffer(offer: Offer): void {
  const lines = offer.cards.map((card) => [card.name, card.gain, card.description]);
  byId("reroll").hidden = offer.rerolls === 0;
  write(byId("reroll"), `Reroll (${offer.rerolls} left)`);
  fillCards(byId("cards"), lines, (card, index) => onTap(card, () => pick(index), armed));
}

function viewOf({ lobby, ship }: Screen): View {
  if (opened) return opened;
  if (lobby) return "lobby";
  if (!ship) return "message";
  if (ship.paused) return "menu";
  return ship.offer ? "cards" : "flight";
}

function statusOf({ room, status, lobby, ship }: Screen, view: View): string {
  if (view === "message") return "";
  if (view === "cards") return `Level up: ${ship?.offer?.seconds} s to pick one`;
  if (ship?.paused) return "You have paused the run";
  return lobby ? `${room}: ${status}` : status;
}

function draw(): void {
  if (!screen) return;
  const { lobby, ship } = screen;
  const view = viewOf(screen);
  document.documentElement.style.setProperty("--tint", screen.colour ?? null);
  byId("header").hidden = false;
  byId("bar").hidden = !ship;
  byId("remote").hidden = !screen.menus;
  byId("remote").setAttribute("aria-pressed", String(view === "remote"));
  byId("rename").hidden = !lobby;
  byId("vibration").hidden = !canVibrate;
  write(byId("name"), screen.name);
  write(byId("health"), ship ? `${ship.health} / ${ship.maxHealth}` : "");
  write(byId("menu"), ship ? "Pause" : "Menu");
  write(byId("resume"), ship ? "Resume" : "Back");
  write(byId("assist"), `Assist: ${screen.assist ? "on" : "off"}`);
  write(byId("vibration"), `Vibration: ${vibrates() ? "on" : "off"}`);
  if (lobby) drawLobby(lobby);
  if (ship) drawShip(ship);
  if (ship?.offer) drawOffer(ship.offer);
  if (view === "message") say(screen.status);
  setStatus(screen.note ?? statusOf(screen, view), screen.note !== undefined || ship?.downed);
  show(view);
}

function open(what: typeof opened): void {
  opened = what;
  draw();
}

export function showScreen(next: Screen): void {
  const offered = next.ship?.offer && next.ship.offer.roll !== screen?.ship?.offer?.roll;
  if (offered) offeredAt = performance.now();
  // A run that starts, and its cards, need the player now.
  if (offered || (next.ship && !screen?.ship) || (opened === "remote" && !next.menus)) opened = undefined;
  feel(screen?.ship, next.ship);
  screen = next;
  draw();
}

export function forgetScreen(): void {
  screen = undefined;
  opened = undefined;
}

export const isSeated = (): boolean => screen !== undefined;

export function rename(name: string): void {
  send({ do: "name", name });
  open(undefined);
}

export function watchSeat(): void {
  for (const ability of ABILITIES) onTouch(byId(ability), () => send({ do: ability }));
  for (const key of KEYS) onTouch(byId(`key-${key}`), () => send({ do: "key", key }));
  onTap(byId("ready"), () => send({ do: "ready", ready: !screen?.lobby?.ready }));
  onTap(byId("reroll"), reroll, armed);
  onTap(byId("assist"), () => send({ do: "assist", assist: !screen?.assist }));
  onTap(byId("remote"), () => open(opened === "remote" ? undefined : "remote"));
  onTap(byId("menu"), () => {
    if (screen?.ship && !screen.ship.paused) send({ do: "pause" });
    open(screen?.ship || opened === "menu" ? undefined : "menu");
  });
  onTap(byId("resume"), () => {
    if (screen?.ship?.paused) send({ do: "resume" });
    open(undefined);
  });
  onTap(byId("rename"), () => {
    byId<HTMLInputElement>("name-field").value = recall("name");
    open("name");
  });
  onTap(byId("vibration"), () => {
    switchVibration();
    draw();
  });
  onTap(byId("leave"), () => open("leave"));
  onTap(byId("leave-no"), () => open(undefined));
  onTap(byId("leave-yes"), () => send({ do: "leave" }));
}

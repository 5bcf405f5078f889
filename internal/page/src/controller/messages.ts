// What crosses the socket, as JSON. internal/controller has the other side of each type.

export type Key = "Up" | "Down" | "Left" | "Right" | "Return" | "Escape";

export type Order =
  | { do: "hello"; token: string; name: string; hull: number; proof?: string }
  | { do: "stick"; x: number; y: number }
  | { do: "dash" | "decoy" | "drones" | "pause" | "resume" | "leave" }
  | { do: "pick"; roll: number; choice: number }
  | { do: "reroll"; roll: number }
  | { do: "assist"; assist: boolean }
  | { do: "ready"; ready: boolean }
  | { do: "hull"; hull: number }
  | { do: "name"; name: string }
  | { do: "key"; key: Key };

export interface Reply {
  challenge?: Challenge;
  screen?: Screen;
  end?: End;
}

export interface Challenge {
  room: string;
  nonce: string;
}

export interface End {
  why: "refused" | "password" | "left" | "replaced" | "kicked" | "removed" | "gone" | "garbled";
  text: string;
}

export interface Screen {
  room: string;
  name: string;
  colour?: string;
  status: string;
  note?: string;
  menus: boolean;
  assist: boolean;
  lobby?: Lobby;
  ship?: Ship;
}

export interface Lobby {
  ready: boolean;
  hull: number;
  hulls: { name: string; description: string; owned: boolean }[];
}

export interface Ship {
  health: number;
  maxHealth: number;
  dash: number;
  decoy: number;
  drones: number;
  hits: number;
  downed: boolean;
  paused: boolean;
  offer?: Offer;
}

export interface Offer {
  roll: number;
  seconds: number;
  rerolls: number;
  cards: { name: string; gain: string; description: string }[];
}

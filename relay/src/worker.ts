// The relay's front door. It checks a connection with its address's Gate, and hands it to its Room.

import { networkOf } from "./address.ts";
import { parseCode, randomCode } from "./code.ts";
import { hash } from "./hash.ts";
import { type Env, limitsOf } from "./limits.ts";
import { type Reason, VERSION, close, upgraded } from "./protocol.ts";

export { Gate } from "./gate.ts";
export { Room } from "./room.ts";

export default {
  async fetch(request, env): Promise<Response> {
    const url = new URL(request.url);
    // Files are served as they are, and the browser app is kept only as gzip. The page unpacks it.
    if (/^\/app-\w+\.wasm$/.test(url.pathname)) {
      return new Response(null, { status: 301, headers: { Location: `${url.pathname}.gz` } });
    }
    const route = /^\/mp\/(?:nearby|room\/([^/]+))$/.exec(url.pathname);
    if (!route) return new Response("This Dark Cosmos relay has no such page.\n", { status: 404 });
    if (request.headers.get("Upgrade")?.toLowerCase() !== "websocket") {
      return new Response("This is a Dark Cosmos relay. It takes WebSocket connections.\n", { status: 426 });
    }
    limitsOf(env); // a wrong setting fails here, by name
    const network = networkOf(request, env);
    if (!network) throw new Error(`A request lacks the header ${env.ADDRESS_HEADER}, which ADDRESS_HEADER names.`);
    if ((url.searchParams.get("v") ?? `${VERSION}`) !== `${VERSION}`) return refuse(request, "version");

    // The runtime stores an object's name.
    const gate = env.GATES.getByName(await hash(network));
    const typed = route[1];
    const answer = await (typed === undefined ? gate.fetch(request) : enter(request, env, gate, typed));
    return answer.webSocket ? answer : refuse(request, (await answer.text()) as Reason);
  },
} satisfies ExportedHandler<Env>;

/** Objects answer with a WebSocket, or with a Reason as their text. */
async function enter(request: Request, env: Env, gate: ReturnType<Env["GATES"]["get"]>, typed: string): Promise<Response> {
  const open = typed === "new";
  let code = open ? randomCode() : parseCode(unescapePath(typed));
  if (!code) return new Response("unknown_code");
  const refusal = await gate.enter(open ? undefined : code);
  if (refusal) return new Response(refusal);

  const ask = (room: string) => {
    const query = new URL(request.url).searchParams;
    query.set("code", room);
    query.set("gate", gate.id.toString());
    return env.ROOMS.getByName(room).fetch(`https://room/${open ? "open" : "join"}?${query.toString()}`, request);
  };
  let answer = await ask(code);
  while (answer.status === 409) answer = await ask((code = randomCode()));
  if (answer.webSocket) {
    await gate.admitted(code);
    return answer;
  }
  const reason = (await answer.text()) as Reason;
  await gate.refused(reason === "unknown_code" || reason === "wrong_secret");
  return new Response(reason);
}

function unescapePath(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return "";
  }
}

/** A browser cannot read why an upgrade failed, so a refusal is a socket that closes at once. */
function refuse(request: Request, reason: Reason): Response {
  const { 0: theirs, 1: ours } = new WebSocketPair();
  ours.accept();
  close(ours, reason);
  return upgraded(request, theirs);
}

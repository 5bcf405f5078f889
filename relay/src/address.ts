import type { Env } from "./limits.ts";

/** Names the network that a request came from: an IPv4 address, or the /64 of an IPv6 one. */
export function networkOf(request: Request, env: Env): string | undefined {
  // A proxy appends to what the client sent, so only the last entry is its word.
  const address = env.ADDRESS_HEADER
    ? request.headers.get(env.ADDRESS_HEADER)?.split(",").at(-1)?.trim()
    : (request.cf?.clientIp as string | undefined)?.replace(/^\[|\]?:\d+$/g, "");
  if (!address) return undefined;
  const v4 = /\d+\.\d+\.\d+\.\d+/.exec(address);
  if (v4) return v4[0];
  const [head = [], tail = []] = address.split("::").map((half) => half.split(":").filter(Boolean));
  const groups = [...head, ...Array<string>(Math.max(0, 8 - head.length - tail.length)).fill("0"), ...tail];
  return groups.slice(0, 4).map((group) => parseInt(group, 16).toString(16)).join(":");
}

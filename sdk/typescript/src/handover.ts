import { fromBase64, toBase64 } from "./base64.js";

/** What a client leaves to the one that takes over its player. */
export interface Handover {
  /** Unused resume tokens. */
  tokens: Uint8Array[];
  /** Requests are numbered on from here, since answers to the old client's may still come. */
  lastRequest: number;
}

export function writeHandover({ tokens, lastRequest }: Handover): string {
  return [lastRequest, ...tokens.map(toBase64)].join(" ");
}

export function readHandover(text: string): Handover {
  if (!/^\d{1,10}( [A-Za-z0-9+/]+=*)*$/.test(text)) throw new TypeError("handover: is not what handOver() gave");
  const [lastRequest, ...tokens] = text.split(" ");
  return { tokens: tokens.map(fromBase64), lastRequest: Number(lastRequest) };
}

// Uses tumble-client/tokens. Prints a token for a server that has sample.key. Usage: node tokens.mjs HOST:PORT

import { mintToken, type TokenRequest } from "tumble-client/tokens";
import { args } from "./check.mjs";

const request: TokenRequest = {
  servers: [args[0]],
  role: "player",
  name: "Ada",
  worlds: ["main"],
  claims: { rank: "gold", team: "red" },
  clientId: 12n,
  lifetime: 600,
  timeout: 60,
};
console.log(await mintToken(`version 1\n${"1".repeat(64)}\n`, request));

// Connect tokens for a back end, in Node only. docs/protocol.md gives their layout. No error repeats a key.

import { createCipheriv, randomBytes } from "node:crypto";
import { lookup } from "node:dns/promises";
import { isIPv4 } from "node:net";

const roles = ["spectator", "player", "admin"] as const;

/** What a connect token is to say. The name, the worlds and the claims share 248 bytes. */
export interface TokenRequest {
  /**
   * The public addresses that the client tries in turn, as "HOST", "HOST:PORT" or "[IPv6]:PORT". For a browser too, the
   * port is that of UDP and TCP. A name stands for all its addresses, and there may be 32 in all.
   */
  servers: readonly string[];
  /** "player" if left out. */
  role?: (typeof roles)[number];
  name?: string;
  /** Those that it may join or create. If there are none, it may enter any. */
  worlds?: readonly string[];
  /** What the rules are told, such as a team. */
  claims?: Readonly<Record<string, string>>;
  /** Give the account's id, and a server takes one connection for that account. Random if left out. */
  clientId?: bigint;
  /** Seconds within which it must be used, up to 366 days. The player may then stay. 60 if left out. */
  lifetime?: number;
  /** Seconds of silence that end a UDP connection, up to an hour. 10 if left out. */
  timeout?: number;
}

const requestKeys = ["servers", "role", "name", "worlds", "claims", "clientId", "lifetime", "timeout"];
const protocolId = 0x54554d424c453031n;
const [tokenSize, sealedSize, userDataSize, tagSize] = [2048, 1024, 256, 16];
const maxServers = 32;
const defaultPort = 7777;

/**
 * Gives a token in base64, which is good for one connection. Send it to the player over a secret channel, such as
 * HTTPS. `keyFile` is what a key file holds, as `tumble keygen` writes it. Its first key is used.
 */
export async function mintToken(keyFile: string | Uint8Array, request: TokenRequest): Promise<string> {
  // A misspelt "worlds" would open every world.
  const unknown = Object.keys(request).find((name) => !requestKeys.includes(name));
  if (unknown !== undefined) throw new TypeError(`${unknown}: is not one of ${requestKeys.join(", ")}`);
  const key = firstKey(Buffer.from(keyFile).toString());
  const lifetime = seconds(request.lifetime ?? 60, 366 * 24 * 3600, "lifetime");
  const timeout = seconds(request.timeout ?? 10, 3600, "timeout");
  const clientId = request.clientId ?? randomBytes(8).readBigUInt64LE();
  if (typeof clientId !== "bigint" || clientId !== BigInt.asUintN(64, clientId)) {
    throw new RangeError("clientId: must be a bigint from 0 to 2^64 - 1");
  }
  const grant = userData(request);
  const servers = (await Promise.all(list(request.servers, "servers").map(addressesOf))).flat();
  if (servers.length < 1 || servers.length > maxServers) {
    throw new RangeError(`a token names from 1 to ${maxServers} server addresses`);
  }

  const created = Math.floor(Date.now() / 1000);
  const expires = littleEndian(created + lifetime, 8);
  const version = Buffer.concat([Buffer.from("NETCODE 1.02\0"), littleEndian(protocolId, 8)]);
  // The client and the server both get these. The random bytes are the keys of the two directions.
  const terms = Buffer.concat([littleEndian(timeout, 4), littleEndian(servers.length, 4), ...servers, randomBytes(64)]);
  const secret = Buffer.concat([littleEndian(clientId, 8), terms, grant], sealedSize - tagSize);
  const nonce = randomBytes(24);
  const sealed = seal(key, nonce, Buffer.concat([version, expires]), secret);
  const token = Buffer.concat([version, littleEndian(created, 8), expires, nonce, sealed, terms], tokenSize);
  return token.toString("base64");
}

function firstKey(text: string): Buffer {
  const fault = (problem: string): Error => new Error(`key file: ${problem}`);
  const keys: Buffer[] = [];
  for (const [index, line] of text.split("\n").entries()) {
    const version = /^\s*version\s+([1-9]\d*)\s*$/.exec(line)?.[1];
    const digits = line.replace(/\s/g, "");
    if (digits === "" || digits.startsWith("#") || version === "1") continue;
    if (version) throw fault(`has format version ${version}, and this package reads up to 1`);
    const place = `line ${index + 1}`;
    const isHex = /^[\da-f]{64}$/i.test(digits);
    if (!isHex && !/^[\w+/-]{43}=*$/.test(digits)) {
      throw fault(`${place}: not a key, which is 32 bytes in base64 or hexadecimal (see tumble keygen)`);
    }
    const key = Buffer.from(digits, isHex ? "hex" : "base64");
    if (key.every((byte) => byte === 0)) throw fault(`${place}: the all-zero key is public`);
    if (keys.push(key) > 2) throw fault(`${place}: at most two keys are valid at once`);
  }
  if (keys.length === 0) throw fault("holds no key (see tumble keygen)");
  return keys[0];
}

function seconds(value: number, most: number, field: string): number {
  if (Number.isInteger(value) && value >= 1 && value <= most) return value;
  throw new RangeError(`${field}: must be a whole number of seconds from 1 to ${most}`);
}

function list(value: unknown, field: string): string[] {
  if (Array.isArray(value) && value.every((item) => typeof item === "string")) return value;
  throw new TypeError(`${field}: must be an array of strings`);
}

function littleEndian(value: number | bigint, size: number): Buffer {
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64LE(BigInt(value));
  return bytes.subarray(0, size);
}

function shortText(text: string, field: string): Buffer {
  if (typeof text !== "string" || /[\p{Cc}\p{Cs}]/u.test(text)) throw new TypeError(`${field}: must be printable text`);
  return Buffer.concat([Buffer.of(Buffer.byteLength(text)), Buffer.from(text)]);
}

function userData({ role = "player", name = "", worlds = [], claims = {} }: TokenRequest): Buffer {
  if (!roles.includes(role)) throw new TypeError(`role: must be one of ${roles.join(", ")}`);
  const pairs = Object.entries(claims);
  if (pairs.some(([key]) => key === "")) throw new TypeError("claims: a key must not be empty");
  const data = Buffer.concat([
    Buffer.from("TMBG"),
    Buffer.of(1, roles.indexOf(role)),
    shortText(name, "name"),
    Buffer.of(worlds.length),
    ...list(worlds, "worlds").map((world) => shortText(world, "worlds")),
    pairs.length > 0 ? Buffer.of(pairs.length) : Buffer.of(),
    ...pairs.flat().map((text) => shortText(text, "claims")),
  ]);
  if (data.length <= userDataSize) return data;
  // The magic number, the version, the role, the name's length and the count of worlds.
  const fixed = 8;
  throw new RangeError(
    `the name, worlds and claims take ${data.length - fixed} bytes, and a token has room for ${userDataSize - fixed}`,
  );
}

/** Each as a token holds it. */
async function addressesOf(server: string): Promise<Buffer[]> {
  const parts = /^(?:\[([^\]]+)\]|([^:[\]\s]+))(?::(\d{1,5}))?$/.exec(server);
  const port = Number(parts?.[3] ?? defaultPort);
  if (!parts || port < 1 || port > 0xffff) {
    throw new TypeError(`servers: "${server}" is not HOST, HOST:PORT or [IPv6]:PORT`);
  }
  const found = await lookup(parts[1] ?? parts[2], { all: true }).catch((cause: unknown) => {
    throw new Error(`servers: cannot find "${server}"`, { cause });
  });
  return [...new Set(found.map(({ address }) => address))].map((ip) => {
    const bytes = isIPv4(ip) ? [Buffer.of(1, ...ip.split(".").map(Number))] : [Buffer.of(2), ...ipv6Groups(ip)];
    return Buffer.concat([...bytes, littleEndian(port, 2)]);
  });
}

function ipv6Groups(ip: string): Buffer[] {
  // A URL spells the address in hexadecimal alone, even if it ended in an IPv4 address.
  const spelled = new URL(`http://[${ip.replace(/%.*/, "")}]`).hostname.slice(1, -1);
  const [head, tail = []] = spelled.split("::").map((half) => half.split(":").filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill("0"), ...tail];
  return groups.map((group) => littleEndian(parseInt(group, 16), 2));
}

/** XChaCha20-Poly1305 (draft-irtf-cfrg-xchacha), from Node's two ChaCha20 ciphers. */
function seal(key: Buffer, nonce: Buffer, associated: Buffer, plain: Buffer): Buffer {
  // The subkey is the first and last rows of ChaCha20's state after its rounds. A block of key stream is that state
  // plus the input, whose first row is a constant and whose last is the 16 bytes that Node takes as an IV.
  const iv = nonce.subarray(0, 16);
  const block = createCipheriv("chacha20", key, iv).update(Buffer.alloc(64));
  const subkey = Buffer.concat([block.subarray(0, 16), block.subarray(48)]);
  const input = Buffer.concat([Buffer.from("expand 32-byte k"), iv]);
  for (let at = 0; at < 32; at += 4) subkey.writeUInt32LE((subkey.readUInt32LE(at) - input.readUInt32LE(at)) >>> 0, at);

  const shortNonce = Buffer.concat([Buffer.alloc(4), nonce.subarray(16)]);
  const cipher = createCipheriv("chacha20-poly1305", subkey, shortNonce, { authTagLength: tagSize });
  cipher.setAAD(associated, { plaintextLength: plain.length });
  return Buffer.concat([cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
}

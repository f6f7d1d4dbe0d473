import type { BodyState } from "../body.js";
import type { Received } from "../wire/messages.js";
import { checksumOf, Format } from "./state.js";
import { Unpacker } from "./unpacker.js";
import * as second from "./v2/state.js";
import { Unpacker as SecondUnpacker } from "./v2/unpacker.js";

export interface DecodedState {
  id: bigint;
  state: BodyState;
  checksum: number;
  /** The body moves, but its velocities were not sent. */
  lacksVelocities: boolean;
}

/** Decodes packed states. It must be given every snapshot, in order. Throws a RangeError at a malformed one. */
export interface Decoder {
  /** The states of a Changes' spawned bodies. */
  readSpawned(bytes: Uint8Array, ids: bigint[], tick: number): DecodedState[];
  /** The states in one part of a snapshot. */
  readChunks(bytes: Uint8Array, tick: number): DecodedState[];
}

interface Version<State> {
  readSpawned(bytes: Uint8Array, ids: bigint[]): State[];
  readChunks(bytes: Uint8Array, tick: number): State[];
  format: { velocities: boolean; restore(state: State, tick: number): BodyState };
}

function decoderOf<State extends { id: bigint; still: boolean }>(
  version: Version<State>,
  checksum: (state: State) => number,
): Decoder {
  const { format } = version;
  const decoded = (states: State[], tick: number): DecodedState[] =>
    states.map((packed) => ({
      id: packed.id,
      state: format.restore(packed, tick),
      checksum: checksum(packed),
      lacksVelocities: !packed.still && !format.velocities,
    }));
  return {
    readSpawned: (bytes, ids, tick) => decoded(version.readSpawned(bytes, ids), tick),
    readChunks: (bytes, tick) => decoded(version.readChunks(bytes, tick), tick),
  };
}

/** Each version of the protocol has its own version of the packed encoding. */
export function makeDecoder(joined: Received.Joined, settings: Received.WorldSettings, version: number): Decoder {
  const format = new Format(joined, settings);
  if (version < 2) return decoderOf(new Unpacker(format), checksumOf);
  return decoderOf(new SecondUnpacker(new second.Format(format)), second.checksumOf);
}

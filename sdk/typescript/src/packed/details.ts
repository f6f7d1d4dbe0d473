/** Decodes what states have beyond their pose and velocities. docs/packed.md specifies it. */

import type { Vec3 } from "../body.js";
import type { Received } from "../wire/messages.js";
import { BitReader } from "./bits.js";

/** What a character stands on. */
export interface Ground {
  ground: bigint;
  ground_normal: Vec3;
}

export type Detail = Ground | Received.VehicleState;

const maxWheels = 64;

function readGround(bits: BitReader): Ground {
  const ground = BigInt(bits.number(10)) | (BigInt(bits.number(1)) << 32n);
  if (!bits.flag()) return { ground, ground_normal: [0, 1, 0] };
  const [x, y, z] = [bits.unsigned(9) - 255, bits.unsigned(9) - 255, bits.unsigned(9) - 255];
  const length = Math.max(Math.hypot(x, y, z), 1);
  return { ground, ground_normal: [x / length, y / length, z / length] };
}

function readVehicle(bits: BitReader, precision: number): Received.VehicleState {
  const length = bits.number(2);
  if (length > maxWheels) throw new RangeError("a vehicle has too many wheels");
  const [gear, rpm] = bits.flag() ? [bits.number(1) - 1, 25 * bits.number(6)] : [0, 0];
  const wheels = Array.from({ length }, () => ({ travel: 0, steer: 0, spin: 0, slip: 0, grounded: bits.flag() }));
  const fields = [["travel", precision, 2], ["steer", 1 / 128, 0], ["spin", 1 / 8, 1], ["slip", 1 / 4, 0]] as const;
  for (const [key, step, order] of fields) {
    let steps = 0;
    for (const wheel of wheels) {
      const folded = bits.number(order);
      steps += folded % 2 === 1 ? -(folded + 1) / 2 : folded / 2;
      wheel[key] = steps * step;
    }
  }
  return { wheels, gear, rpm };
}

/** A message's details, by the index of their state. `precision` is the world's. Throws a RangeError if malformed. */
export function readDetails(bytes: Uint8Array, precision: number): Map<number, Detail> {
  const details = new Map<number, Detail>();
  for (let bits = new BitReader(bytes), state = 0; !bits.done; bits.skipPadding(), state++) {
    state += bits.number(7);
    bits.skipPadding();
    details.set(state, bits.flag() ? readVehicle(bits, precision) : readGround(bits));
  }
  return details;
}

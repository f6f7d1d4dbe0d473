/** How symbols become numbers. */

import type { Vec3 } from "../../body.js";
import { malformed, type RangeReader } from "./range_reader.js";
import { byAxis, widthOf } from "./spaces.js";

/** What is known of one residual before it is read. */
export interface Hint {
  /** Which block of rows of the table `digits` applies. */
  kind: number;
  /** The prediction was rounded up, so the residual is likelier to be negative. */
  backwards: boolean;
  /** Rounding moved the prediction by a quarter of a step or more. */
  doubtful: boolean;
}

function unfolded(value: number): number {
  return value % 2 === 1 ? (value + 1) / 2 : -value / 2;
}

function within(value: number, limit: number): number {
  return Math.abs(value) <= limit ? value | 0 : malformed();
}

/** Three numbers about which nothing is known. */
export function readPlain(reader: RangeReader, limit: number): Vec3 {
  const width = reader.bits(5);
  return byAxis(() => within(unfolded(reader.bits(width)), limit));
}

/** The width of the greatest of three residuals. */
export function readScale(reader: RangeReader, row: number): number {
  const scale = reader.symbol("scales", row);
  return scale < 14 ? scale : reader.bits(5);
}

function readResidual(reader: RangeReader, scale: number, place: number, hint: Hint): number {
  const digitOf = (size: number): number => reader.symbol("digits", (hint.kind * 8 + size) * 6 + place);
  for (; scale >= 3; scale -= 3, place = 5) {
    const rest = scale - 3;
    const digit = digitOf(4 + Math.min(rest, 3));
    if (digit === 0) continue;
    const tail = reader.bits(rest + 1);
    return (digit * (1 << rest) + (tail >> 1)) * (tail % 2 === 1 ? -1 : 1);
  }
  return scale === 0 ? 0 : unfolded(digitOf(2 * scale - (hint.doubtful ? 1 : 2))) * (hint.backwards ? -1 : 1);
}

/** Three numbers, each of which differs from its prediction by a residual of at most `scale` bits. */
export function readCorrected(
  reader: RangeReader,
  scale: number,
  predicted: Vec3,
  limit: number,
  hintOf: (axis: number) => Hint,
): Vec3 {
  let reached = 0;
  return byAxis((i) => {
    const residual = scale === 0 ? 0 : readResidual(reader, scale, i === 0 ? 0 : 2 * i - 1 + reached, hintOf(i));
    if (widthOf(residual) >= scale) reached = 1;
    return within(predicted[i] + residual, limit);
  });
}

import { widthOf } from "./spaces.js";
import * as weights from "./weights.js";

/** In a row, symbol s has the part from row[s] to row[s + 1] of 2^15. */
type Row = number[];

function rowOf(word: string): Row {
  const sizes = Array.from(word, (letter) => letter.charCodeAt(0) - 97).map((n) => (2 + (n % 2)) << (n >> 1));
  const total = sizes.reduce((a, b) => a + b);
  let sum = 0;
  return [0, ...sizes.map((size, s) => s + 1 + Math.floor(((sum += size) * (2 ** 15 - sizes.length)) / total))];
}

const tables: Partial<Record<keyof typeof weights, Row[]>> = {};

export function malformed(): never {
  throw new RangeError("a packed state is malformed");
}

/** Reads the symbols and numbers of one chunk, or of one record alone. Throws a RangeError if they are malformed. */
export class RangeReader {
  private code = 0;
  private range = 0xfc * 2 ** 40;

  constructor(private readonly bytes: Uint8Array, private at: number) {
    this.take(6);
    if (this.code >= this.range) malformed();
  }

  symbol(table: keyof typeof weights, row: number): number {
    const parts = (tables[table] ??= weights[table].trimEnd().split(" ").map(rowOf))[row];
    const place = this.locate(2 ** 15);
    let symbol = 0;
    while (parts[symbol + 1] <= place) symbol++;
    this.narrow(parts[symbol], parts[symbol + 1] - parts[symbol]);
    return symbol;
  }

  /** Up to 32 bits. */
  bits(count: number): number {
    if (count > 16) return this.bits(count - 16) * 65536 + this.bits(16);
    const value = this.locate(1 << count);
    this.narrow(value, 1);
    return value;
  }

  flag(): boolean {
    return this.bits(1) === 1;
  }

  number(order: number): number {
    if (!this.flag()) return this.bits(order);
    return this.bits(this.flag() ? this.bits(5) + 1 : order + 4);
  }

  /** Returns the offset of the first byte that was not used. */
  finish(): number {
    const end = this.at - ((widthOf(this.range) - 2) >> 3);
    return end <= this.bytes.length ? end : malformed();
  }

  private locate(total: number): number {
    this.range = Math.floor(this.range / total);
    const place = Math.floor(this.code / this.range);
    return place < total ? place : malformed();
  }

  private narrow(start: number, size: number): void {
    this.code -= this.range * start;
    this.range *= size;
    if (this.range >= 2 ** 24) return;
    this.take(3);
    this.range *= 2 ** 24;
  }

  private take(count: number): void {
    for (let i = 0; i < count; i++, this.at++) {
      this.code = this.code * 256 + (this.at < this.bytes.length ? this.bytes[this.at] : 0);
    }
  }
}

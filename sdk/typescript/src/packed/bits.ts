/** Reads fields of up to 32 bits, the lowest bit first. Throws past the end. */
export class BitReader {
  private at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  get done(): boolean {
    return this.at >= this.bytes.length * 8;
  }

  flag(): boolean {
    const at = this.advance(1);
    return ((this.bytes[at >> 3] >> (at & 7)) & 1) === 1;
  }

  unsigned(count: number): number {
    if (count > 24) return this.unsigned(16) + this.unsigned(count - 16) * 65536;
    const at = this.advance(count);
    const { bytes } = this;
    const first = at >> 3;
    const word = bytes[first] | (bytes[first + 1] << 8) | (bytes[first + 2] << 16) | (bytes[first + 3] << 24);
    return (word >>> (at & 7)) & ((1 << count) - 1);
  }

  /** How many 0 bits come before the next 1. */
  unary(): number {
    for (let count = 0; count <= 32; count++) if (this.flag()) return count;
    throw new RangeError("a packed number is too long");
  }

  /** An exponential Golomb code. */
  number(order: number): number {
    const width = order + this.unary();
    if (width > 32) throw new RangeError("a packed number is too long");
    return 2 ** width + this.unsigned(width) - 2 ** order;
  }

  skipPadding(): void {
    this.at = (this.at + 7) & ~7;
  }

  private advance(count: number): number {
    if (this.at + count > this.bytes.length * 8) throw new RangeError("packed states end too soon");
    this.at += count;
    return this.at - count;
  }
}

import type { Track } from "./body.js";
import { decodeShape, type Received } from "./wire/messages.js";

interface ShapeEntry {
  size: number;
  pieces: Uint8Array[];
  shape?: Received.Shape;
  /** The bodies that arrived before the shape was complete. */
  waiting: Track[];
}

/** Puts shapes together from their pieces. Bodies of the same shape share one object. */
export class ShapeCache {
  private readonly known = new Map<number, ShapeEntry>();

  addPiece({ id, size, bytes }: Received.ShapePiece): void {
    if (size > 0) this.known.set(id, { size, pieces: [], waiting: this.entry(id).waiting });
    const known = this.entry(id);
    known.pieces.push(bytes);
    if (known.pieces.reduce((sum, piece) => sum + piece.length, 0) < known.size) return;
    const file = new Uint8Array(known.size);
    known.pieces.splice(0).reduce((at, piece) => (file.set(piece, at), at + piece.length), 0);
    known.shape = decodeShape(file);
    for (const track of known.waiting.splice(0)) track.body.shape = known.shape;
  }

  /** Gives a body its shape, now or once the shape is complete. */
  assign(id: number, track: Track): void {
    const known = this.entry(id);
    if (known.shape) track.body.shape = known.shape;
    else known.waiting.push(track);
  }

  private entry(id: number): ShapeEntry {
    if (!this.known.has(id)) this.known.set(id, { size: 0, pieces: [], waiting: [] });
    return this.known.get(id)!;
  }
}

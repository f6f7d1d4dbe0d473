import type { Track } from "./body.js";
import { decodeShape, type Received } from "./wire/messages.js";

interface ShapeEntry {
  size: number;
  pieces: Uint8Array[];
  shape?: Received.Shape;
  /** The bodies that were given the shape before it was complete. Some may have been given another since. */
  waiting: Set<Track>;
}

/** Puts shapes together from their pieces. Bodies of the same shape share one object. */
export class ShapeCache {
  private readonly known = new Map<number, ShapeEntry>();

  /** Returns the bodies that were waiting for the shape, if this piece completes it. */
  addPiece({ id, size, bytes }: Received.ShapePiece): Track[] {
    if (size > 0) this.known.set(id, { size, pieces: [], waiting: this.entry(id).waiting });
    const known = this.entry(id);
    known.pieces.push(bytes);
    if (known.pieces.reduce((sum, piece) => sum + piece.length, 0) < known.size) return [];
    const file = new Uint8Array(known.size);
    known.pieces.splice(0).reduce((at, piece) => (file.set(piece, at), at + piece.length), 0);
    known.shape = decodeShape(file);
    const shaped = [...known.waiting].filter((track) => track.shapeId === id);
    known.waiting.clear();
    for (const track of shaped) track.body.shape = known.shape;
    return shaped;
  }

  /** Gives a body its shape, now or once the shape is complete. Returns whether that is now. */
  assign(id: number, track: Track): boolean {
    const known = this.entry(id);
    track.shapeId = id;
    if (known.shape) track.body.shape = known.shape;
    else known.waiting.add(track);
    return known.shape !== undefined;
  }

  private entry(id: number): ShapeEntry {
    if (!this.known.has(id)) this.known.set(id, { size: 0, pieces: [], waiting: new Set() });
    return this.known.get(id)!;
  }
}

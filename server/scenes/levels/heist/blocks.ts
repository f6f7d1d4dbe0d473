// Boxes by their extents. Each is one unit cube, scaled, so that a file stores the cube once.
import { box, decoration, type Material, type Options, type Part } from "../kit/parts.js";

/** A material, or the CSS colour of a plain one. */
export type Paint = Material | string;

/** From and to, along one axis. */
export type Span = readonly [number, number];

export function around(centre: number, size: number): Span {
  return [centre - size / 2, centre + size / 2];
}

export function block(name: string, x: Span, y: Span, z: Span, material: Paint, extras?: Options["extras"]): Part {
  const middle = ([from, to]: Span): number => (from + to) / 2;
  const size = ([from, to]: Span): number => Math.abs(to - from);
  return box(name, [1, 1, 1], {
    position: [middle(x), middle(y), middle(z)],
    scale: [size(x), size(y), size(z)],
    material,
    extras,
  });
}

/** A block that is only drawn. */
export function trim(x: Span, y: Span, z: Span, material: Paint): Part {
  return decoration(block("Trim", x, y, z, material));
}

/** A block that is not drawn. */
export function barrier(x: Span, y: Span, z: Span): Part {
  return block("Barrier", x, y, z, { color: "white", opacity: 0 }, { data: "#00000000" });
}

export const gold: Material = { color: "#ffc933", emissive: "#8f6200", roughness: 0.3, metalness: 0.2 };

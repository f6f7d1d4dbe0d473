// What a level is made of. Lengths are in metres, Y is up, and every shape is centred on its node.
import * as THREE from "three";
import { ConvexGeometry } from "three/addons/geometries/ConvexGeometry.js";

export type Vec3 = readonly [number, number, number];

export interface Material {
  /** The viewer paints a material called `tint` in its body's colour. */
  name?: string;
  /** A CSS colour, as is `emissive`. */
  color: string;
  emissive?: string;
  /** 0.8 by default. */
  roughness?: number;
  /** 0 by default. */
  metalness?: number;
  /** 1 by default. */
  opacity?: number;
  doubleSided?: boolean;
}

export interface Options {
  /** Relative to the parent, as are `rotation` and `scale`. */
  position?: Vec3;
  /** Degrees about X, then about Z, then about Y, so that a part is tilted first and then turned. */
  rotation?: Vec3;
  scale?: Vec3;
  /** A CSS colour stands for a plain material. */
  material?: Material | string;
  /** Body keys, `collider` and `prefab`: see docs/levels.md. */
  extras?: Record<string, unknown>;
  children?: Part[];
}

/** A node of a glTF file. */
export interface Part extends Options {
  name: string;
  geometry?: THREE.BufferGeometry;
}

/** What a game's script exports by default: the top nodes of each file, by its path from server/scenes. */
export type Files = Record<string, Part[]>;

/** Any three.js geometry. It collides as its triangles, or as their hull if it is dynamic. */
export function mesh(name: string, geometry: THREE.BufferGeometry, options: Options = {}): Part {
  return { name, geometry, ...options };
}

function solid(collider: string, name: string, geometry: THREE.BufferGeometry, options: Options = {}): Part {
  return mesh(name, geometry, { ...options, extras: { collider, ...options.extras } });
}

/** `size` is the whole length of each side. */
export function box(name: string, size: Vec3, options?: Options): Part {
  return solid("box", name, new THREE.BoxGeometry(...size), options);
}

export function sphere(name: string, radius: number, options?: Options): Part {
  return solid("sphere", name, new THREE.SphereGeometry(radius, 16, 12), options);
}

/** Its axis is Y. */
export function cylinder(name: string, radius: number, height: number, options?: Options): Part {
  return solid("cylinder", name, new THREE.CylinderGeometry(radius, radius, height, 24), options);
}

/** Its axis is Y, and `height` includes the caps. */
export function capsule(name: string, radius: number, height: number, options?: Options): Part {
  return solid("capsule", name, new THREE.CapsuleGeometry(radius, height - 2 * radius, 5, 16), options);
}

/** The convex hull of some points, which are relative to the node. */
export function hull(name: string, points: Vec3[], options?: Options): Part {
  return solid("hull", name, new ConvexGeometry(points.map((point) => new THREE.Vector3(...point))), options);
}

/** The lower half of a box of this size: a ramp that rises towards -Z. */
export function wedge(name: string, size: Vec3, options?: Options): Part {
  const [x, y, z] = [size[0] / 2, size[1] / 2, size[2] / 2];
  return hull(name, [-x, x].flatMap((side): Vec3[] => [[side, -y, z], [side, -y, -z], [side, y, -z]]), options);
}

/** A node with no mesh. With `mass` or `motion` among its extras, its children are one body. */
export function group(name: string, children: Part[], options: Options = {}): Part {
  return { name, children, ...options };
}

/** A place that rules find with `world.marker(name)`. */
export function marker(name: string, position: Vec3, options: Options = {}): Part {
  return { name, position, ...options };
}

/** The same part, drawn but with no collider in it or below it. */
export function decoration(part: Part): Part {
  const extras = part.geometry ? { ...part.extras, collider: "none" } : part.extras;
  return { ...part, extras, children: part.children?.map(decoration) };
}

/** A material that shines in its own colour. */
export function glow(color: string): Material {
  return { color, emissive: color };
}

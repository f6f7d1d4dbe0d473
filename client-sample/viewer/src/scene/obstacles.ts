import { Box3, DoubleSide, Matrix4, Mesh, MeshBasicMaterial, Raycaster, Sphere, Vector3 } from "three";
import type { BufferGeometry } from "three";
import type { Body, Replica } from "tumble-client";

import { planeOf } from "./planes.js";
import { poseOf } from "./poses.js";
import { boundsOfParts, geometryOf, partsOf, type Part } from "./shapes.js";

export interface Hit {
  point: Vector3;
  distance: number;
  /** Whether the ray came from inside or behind the surface. */
  leaving: boolean;
}

interface Solid {
  shape: Body["shape"];
  parts: Part[];
  /** In the body's own frame. */
  bounds: Box3;
  /** About the body's origin. */
  radius: number;
}

const solids = new WeakMap<Body, Solid>();

function solidOf(body: Body): Solid {
  const known = solids.get(body);
  if (known && known.shape === body.shape) return known;
  const parts = partsOf(body.shape);
  const bounds = boundsOfParts(parts);
  const radius = bounds.isEmpty() ? 0 : bounds.max.clone().max(bounds.min.clone().negate()).length();
  solids.set(body, { shape: body.shape, parts, bounds, radius });
  return solids.get(body)!;
}

export const shapePartsOf = (body: Body): Part[] => solidOf(body).parts;

/** The box about a body's shape, in its own frame. Empty for a plane. Do not change it. */
export const localBoundsOf = (body: Body): Box3 => solidOf(body).bounds;

export const boundsOf = (body: Body): Box3 => localBoundsOf(body).clone().applyMatrix4(poseOf(body));

/** The corners of 128 triangles. */
const runLength = 3 * 128;
const runs = new WeakMap<BufferGeometry, Box3[]>();

/** The box about each run of a mesh's triangles. Neighbours in the list lie close together, so a ray misses most. */
function runsOf(geometry: BufferGeometry): Box3[] {
  if (!runs.has(geometry)) {
    const { index, attributes } = geometry;
    const [boxes, corner] = [[] as Box3[], new Vector3()];
    for (let i = 0; i < (index ?? attributes.position).count; i++) {
      corner.fromBufferAttribute(attributes.position, index?.getX(i) ?? i);
      (boxes[Math.floor(i / runLength)] ??= new Box3()).expandByPoint(corner);
    }
    runs.set(geometry, boxes);
  }
  return runs.get(geometry)!;
}

const probe = new Mesh(undefined, new MeshBasicMaterial({ side: DoubleSide }));
const [pose, boundingSphere] = [new Matrix4(), new Sphere()];

function hitsOn(body: Body, caster: Raycaster): Hit[] {
  const { ray, far } = caster;
  if (body.shape?.type === "plane") {
    const plane = planeOf(body);
    const distance = ray.distanceToPlane(plane) ?? Infinity;
    if (distance > far) return [];
    return [{ point: ray.at(distance, new Vector3()), distance, leaving: plane.normal.dot(ray.direction) > 0 }];
  }
  const { parts, radius } = solidOf(body);
  boundingSphere.center.fromArray(body.drawn.position);
  boundingSphere.radius = radius;
  if (boundingSphere.distanceToPoint(ray.origin) > far || !ray.intersectsSphere(boundingSphere)) return [];
  poseOf(body, pose);
  return parts.flatMap(({ model, matrix }) => {
    const geometry = (probe.geometry = geometryOf(model));
    probe.matrixWorld.multiplyMatrices(pose, matrix);
    const local = ray.clone().applyMatrix4(probe.matrixWorld.clone().invert());
    const found = runsOf(geometry).flatMap((bounds, run) => {
      if (!local.intersectsBox(bounds)) return [];
      geometry.setDrawRange(run * runLength, runLength);
      return caster.intersectObject(probe);
    });
    geometry.setDrawRange(0, Infinity);
    return found.map(({ point, distance, face }) => {
      const leaving = face!.normal.dot(local.direction) > 0;
      return { point, distance, leaving };
    });
  });
}

/** Casts rays at the shapes of some of a world's solid bodies, where they are drawn. */
export class Obstacles {
  private readonly bodies: Body[];

  constructor(world: Replica | undefined, counts: (body: Body) => boolean) {
    const isSolid = ({ enabled, trigger, traits }: Body): boolean => enabled && !trigger && traits?.layer !== 0;
    this.bodies = [...(world?.bodies.values() ?? [])].filter((body) => isSolid(body) && counts(body));
  }

  /** Every surface within `far` metres along a unit direction, the nearest first. */
  castAll(from: Vector3, direction: Vector3, far: number): Hit[] {
    const caster = new Raycaster(from, direction, 0, far);
    return this.bodies.flatMap((body) => hitsOn(body, caster)).sort((a, b) => a.distance - b.distance);
  }

  cast(from: Vector3, direction: Vector3, far: number): Hit | undefined {
    return this.castAll(from, direction, far).at(0);
  }
}

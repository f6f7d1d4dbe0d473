/** Turns shapes into parts: instances of geometries that many bodies share. */

import {
  Box3,
  BufferGeometry,
  CapsuleGeometry,
  CylinderGeometry,
  Float32BufferAttribute,
  Matrix4,
  Quaternion,
  SphereGeometry,
  Vector3,
  type Material,
} from "three";
import { ConvexGeometry } from "three/addons/geometries/ConvexGeometry.js";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import type { Received, Vec3 } from "tumble-client";

import type { MaterialName } from "./materials.js";

/** A geometry that is made only when something needs it. Models with equal keys are identical. */
export interface Model {
  key: string;
  material: MaterialName | Material;
  /** Whether every transform that it is drawn with mirrors it. */
  mirrored?: boolean;
  make(): BufferGeometry;
}

const geometries = new WeakMap<Model, BufferGeometry>();

/** Makes a model's geometry on first use, with its bounding box computed. */
export function geometryOf(model: Model): BufferGeometry {
  if (!geometries.has(model)) {
    geometries.set(model, model.make());
    geometries.get(model)!.computeBoundingBox();
  }
  return geometries.get(model)!;
}

export interface Part {
  model: Model;
  /** The transform from the model's frame to the body's. */
  matrix: Matrix4;
}

export const up = new Vector3(0, 1, 0);
export const vector = (value: Vec3 = [0, 0, 0]): Vector3 => new Vector3(...value);

/** Each vertex lies on its corner, and the shader moves it along its normal. */
function boxGeometry(): BufferGeometry {
  const geometry = new RoundedBoxGeometry(2, 2, 2, 1, 0.1);
  return geometry.setAttribute(
    "position",
    new Float32BufferAttribute(Array.from(geometry.attributes.position.array, Math.sign), 3),
  );
}

/** Each of these models spans -1 to 1 on every axis. */
export const box: Model = { key: "box", material: "bevelled", make: boxGeometry };
export const ball: Model = { key: "ball", material: "striped", make: () => new SphereGeometry(1, 28, 16) };
export const cylinder: Model = { key: "cylinder", material: "striped", make: () => new CylinderGeometry(1, 1, 2, 28) };
export const cone: Model = { key: "cone", material: "smooth", make: () => new CylinderGeometry(1, 0, 2, 16) };

const scaled = (model: Model, [x, y, z]: Vec3): Part => ({ model, matrix: new Matrix4().makeScale(x, y, z) });

/** Puts a model's Y axis along a segment, about its middle. */
function along(start: Vector3, end: Vector3, scale: Vector3): Matrix4 {
  const axis = end.clone().sub(start);
  const turn = axis.lengthSq() > 0 ? new Quaternion().setFromUnitVectors(up, axis.normalize()) : new Quaternion();
  return new Matrix4().compose(start.clone().lerp(end, 0.5), turn, scale);
}

/** Puts a model of radius 1 at a point. */
export const sphereAt = (centre: Vector3, radius: number): Matrix4 =>
  new Matrix4().makeScale(radius, radius, radius).setPosition(centre);

/** Stretches a model of radius 1 along Y between two points. */
export const rodBetween = (from: Vector3, to: Vector3, radius: number): Matrix4 =>
  along(from, to, new Vector3(radius, from.distanceTo(to) / 2, radius));

export function boundsOfParts(parts: Part[]): Box3 {
  const bounds = new Box3();
  for (const { model, matrix } of parts) bounds.union(geometryOf(model).boundingBox!.clone().applyMatrix4(matrix));
  return bounds;
}

/** By their length in radii, to three digits. */
const capsules = new Map<string, Model>();

function capsule({ start, end, radius }: Received.Capsule): Part {
  const length = (vector(start).distanceTo(vector(end)) / radius).toPrecision(3);
  const make = (): BufferGeometry => new CapsuleGeometry(1, Number(length), 7, 20);
  const matrix = along(vector(start), vector(end), new Vector3().setScalar(radius));
  if (!capsules.has(length)) capsules.set(length, { key: `capsule ${length}`, material: "smooth", make });
  return { model: capsules.get(length)!, matrix };
}

function hullGeometry(points: Vec3[]): BufferGeometry {
  // A polygon of a 2D world is a prism 1 m deep.
  const flat = points.every((point) => Math.abs(point[2] - points[0][2]) < 1e-6);
  const corners = flat ? points.flatMap(([x, y]): Vec3[] => [[x, y, -0.5], [x, y, 0.5]]) : points;
  return new ConvexGeometry(corners.map((corner) => vector(corner)));
}

function meshGeometry(vertices: number[][], triangles: number[][]): BufferGeometry {
  const geometry = new BufferGeometry().setIndex(triangles.flat());
  geometry.setAttribute("position", new Float32BufferAttribute(vertices.flat(), 3)).computeVertexNormals();
  return geometry;
}

function terrainGeometry({ heights, cell_size: cell }: Received.HeightField): BufferGeometry {
  const width = heights[0].values.length;
  const vertices = heights.flatMap((row, z) => row.values.map((height, x) => [x * cell, height, z * cell]));
  const triangles: number[][] = [];
  for (let i = 0; i < vertices.length - width; i++) {
    if (i % width < width - 1) triangles.push([i, i + width, i + 1], [i + 1, i + width, i + width + 1]);
  }
  return meshGeometry(vertices, triangles);
}

const models = new WeakMap<object, Model>();
let nextKey = 0;

/** The client holds each large shape once, so the shape object's identity serves as the model's key. */
function ownModel(shape: object, material: MaterialName, make: () => BufferGeometry): Part {
  if (!models.has(shape)) models.set(shape, { key: `shape ${nextKey++}`, material, make });
  return { model: models.get(shape)!, matrix: new Matrix4() };
}

function childParts({ shape, position, rotation = [0, 0, 0, 1] }: Received.CompoundChild): Part[] {
  const placing = new Matrix4().compose(vector(position), new Quaternion(...rotation), new Vector3(1, 1, 1));
  return partsOf(shape).map(({ model, matrix }) => ({ model, matrix: matrix.premultiply(placing) }));
}

/** A plane has no parts, because planes.ts draws it, clipped by the other planes. */
export function partsOf(shape: Received.Shape | undefined): Part[] {
  switch (shape?.type) {
    case "sphere":
      return [scaled(ball, [shape.radius, shape.radius, shape.radius])];
    case "box":
    case "aabb":
      return [scaled(box, shape.half_extents)];
    case "cylinder":
      return [scaled(cylinder, [shape.radius, shape.half_height, shape.radius])];
    case "capsule":
      return [capsule(shape)];
    case "hull":
      return [ownModel(shape, "smooth", () => hullGeometry(shape.points))];
    case "mesh":
      return [ownModel(shape, "sheet", () => meshGeometry(shape.vertices, shape.triangles))];
    case "height_field":
      return [ownModel(shape, "sheet", () => terrainGeometry(shape))];
    case "compound":
      return shape.children.flatMap(childParts);
    default:
      return [];
  }
}

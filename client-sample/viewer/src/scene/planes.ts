import { Group, Matrix4, Mesh, Plane, Quaternion, Shape, ShapeGeometry, Vector2, Vector3 } from "three";
import type { Body } from "tumble-client";

import { materials } from "./materials.js";
import { up, vector } from "./shapes.js";

/** How far an endless plane is drawn, in metres. The fog hides its edge. */
const halfSize = 3000;
/** A plane whose normal has a smaller Y than this is a wall. */
const minGroundY = 0.3;

export function planeOf({ shape, state }: Body): Plane {
  const { normal = [0, 1, 0], d } = shape as Extract<Body["shape"], { type: "plane" }>;
  const placing = new Matrix4().makeRotationFromQuaternion(new Quaternion(...state.rotation));
  return new Plane(vector(normal), d).normalize().applyMatrix4(placing.setPosition(...state.position));
}

/** The part of a convex polygon that is in front of a plane. */
function clip(polygon: Vector3[], plane: Plane): Vector3[] {
  return polygon.flatMap((from, i) => {
    const to = polygon[(i + 1) % polygon.length];
    const [a, b] = [from, to].map((point) => plane.distanceToPoint(point) + 1e-6);
    return [...(a >= 0 ? [from] : []), ...(a * b < 0 ? [from.clone().lerp(to, a / (a - b))] : [])];
  });
}

/** A frame on the plane, whose Z is the plane's normal and whose Y leads uphill. */
function frameOf(plane: Plane): Matrix4 {
  const across = Math.abs(plane.normal.y) > 0.9999 ? new Vector3(1, 0, 0) : up.clone().cross(plane.normal).normalize();
  const frame = new Matrix4().makeBasis(across, plane.normal.clone().cross(across), plane.normal);
  return frame.setPosition(plane.coplanarPoint(new Vector3()));
}

function square(frame: Matrix4): Vector3[] {
  const corners = [[-1, -1], [1, -1], [1, 1], [-1, 1]];
  return corners.map(([x, y]) => new Vector3(x * halfSize, y * halfSize).applyMatrix4(frame));
}

function meshOf(polygon: Vector3[], frame: Matrix4, wall: boolean): Mesh {
  const inverse = frame.clone().invert();
  const corners = polygon.map((point) => new Vector2().copy(point.clone().applyMatrix4(inverse)));
  const lowest = Math.min(...corners.map((corner) => corner.y));
  const foot = wall && lowest > -halfSize / 2 ? lowest : 0;
  const geometry = new ShapeGeometry(new Shape(corners)).translate(0, -foot, 0);
  const mesh = new Mesh(geometry, wall ? materials.wall : materials.ground);
  mesh.applyMatrix4(frame.clone().multiply(new Matrix4().makeTranslation(0, foot, 0)));
  mesh.receiveShadow = !wall;
  return mesh;
}

/** A world's planes, each cut by the others, so that six make a room. */
export class Planes {
  readonly group = new Group();
  /** The planes that are not triggers. */
  solid: Plane[] = [];
  private shown = "";

  show(bodies: Body[], flat: boolean): void {
    const planes = bodies.map(planeOf);
    const signature = JSON.stringify([planes, flat, bodies.map((body) => [String(body.id), body.trigger])]);
    if (signature === this.shown) return;
    this.shown = signature;
    for (const mesh of this.group.children as Mesh[]) mesh.geometry.dispose();
    this.group.clear();
    this.solid = planes.filter((_, i) => !bodies[i].trigger);
    planes.forEach((plane, i) => {
      const mesh = flat ? this.section(plane, i) : this.face(plane, bodies[i].trigger);
      if (!mesh) return;
      if (bodies[i].trigger) mesh.material = materials.glass;
      mesh.userData = [bodies[i]];
      this.group.add(mesh);
    });
  }

  /** A ceiling is left out. */
  private face(plane: Plane, trigger: boolean): Mesh | undefined {
    if (plane.normal.y < -minGroundY && !trigger) return undefined;
    const frame = frameOf(plane);
    const polygon = this.solid.reduce(clip, square(frame));
    return polygon.length < 3 ? undefined : meshOf(polygon, frame, plane.normal.y < minGroundY);
  }

  /** In 2D a plane is seen from its edge, so what lies behind it is filled in. */
  private section(plane: Plane, layer: number): Mesh | undefined {
    const frame = new Matrix4().makeTranslation(0, 0, 50 + layer / 100);
    const polygon = clip(square(frame), plane.clone().negate());
    return polygon.length < 3 ? undefined : meshOf(polygon, frame, false);
  }
}

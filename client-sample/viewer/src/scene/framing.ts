/** Chooses the part of a world that is worth looking at. */

import { Box3, Vector3 } from "three";
import type { Body, Replica } from "tumble-client";

import { boundsOf, Obstacles } from "./obstacles.js";
import { up, vector } from "./shapes.js";

/** A faster body, in m/s, has no say in where the middle of the world is. */
const maxSettledSpeed = 15;
/** Metres. Nothing nearer than this to the middle is a runaway. */
const minRange = 40;

const down = up.clone().negate();
const centreOf = (box: Box3): Vector3 => box.getCenter(new Vector3());
export const spanOf = (box: Box3): number => box.getSize(new Vector3()).length();

/** Of two in the middle, it takes the one nearer to 0. */
function median(values: number[]): number {
  const sorted = values.sort((a, b) => a - b);
  const [low, high] = [sorted[(sorted.length - 1) >> 1] ?? 0, sorted[sorted.length >> 1] ?? 0];
  return Math.abs(low) < Math.abs(high) ? low : high;
}

/** The bodies that have a size, less the runaways: those that are many times further from the middle than most. */
function crowdOf(world: Replica): { body: Body; bounds: Box3 }[] {
  const enabled = [...world.bodies.values()].filter((body) => body.enabled);
  const all = enabled.map((body) => ({ body, bounds: boundsOf(body) })).filter(({ bounds }) => !bounds.isEmpty());
  const settled = all.filter(({ body }) => vector(body.state.velocity).length() < maxSettledSpeed);
  const centres = settled.map(({ bounds }) => centreOf(bounds));
  const middle = new Vector3(...[0, 1, 2].map((axis) => median(centres.map((centre) => centre.getComponent(axis)))));
  const range = Math.max(minRange, 6 * median(centres.map((centre) => centre.distanceTo(middle))));
  return all.filter(({ bounds }) => bounds.distanceToPoint(middle) <= range);
}

/** The box about what moves, with whatever scenery is not far larger, and the ground below. */
export function framingOf(world: Replica): Box3 {
  const crowd = crowdOf(world);
  const framed = new Box3();
  for (const { body, bounds } of crowd) if (body.motion !== "static") framed.union(bounds);
  const most = framed.isEmpty() ? 1e6 : Math.max(3 * spanOf(framed), 30);
  const pins = [...world.joints.values()].filter((joint) => joint.b === 0n).map((joint) => vector(joint.anchor_b));
  for (const bounds of [...crowd.map((one) => one.bounds), ...pins.map((pin) => new Box3(pin, pin))]) {
    if (spanOf(bounds.clone().union(framed)) < most) framed.union(bounds);
  }
  const centre = centreOf(framed);
  framed.expandByPoint(new Obstacles(world, () => true).cast(centre, down, most)?.point ?? centre);
  return framed.union(new Box3().setFromCenterAndSize(centre, new Vector3(10, 4, 10)));
}

/** Where to stand: on the ground below a point, or else on top of the nearest scenery. */
export function footingNear(world: Replica, point: Vector3): Vector3 {
  const solids = new Obstacles(world, () => true);
  const below = (from: Vector3): Vector3 | undefined =>
    solids.castAll(from.clone().addScaledVector(up, 3), down, 1000).find((hit) => !hit.leaving)?.point;
  const here = below(point);
  if (here) return here;
  const scenery = crowdOf(world).filter(({ body }) => body.motion === "static").map(({ bounds }) => bounds);
  scenery.sort((a, b) => a.distanceToPoint(point) - b.distanceToPoint(point));
  for (const bounds of scenery) {
    const top = below(centreOf(bounds).setY(bounds.max.y));
    if (top) return top;
  }
  const centre = centreOf(framingOf(world));
  return below(centre) ?? centre;
}

/** The height to which a point must rise to be above the floor: the lowest scenery at that place that faces up. */
export function floorHeightAt(world: Replica, point: Vector3): number {
  const scenery = new Obstacles(world, (body) => body.motion === "static");
  // Seen from far below, a surface that faces up is one that the ray leaves by.
  const hits = scenery.castAll(point.clone().addScaledVector(down, 1e4), up, 2e4);
  return hits.find((hit) => hit.leaving)?.point.y ?? -Infinity;
}

import { Box3, Color, Matrix4, Quaternion, Vector3 } from "three";
import type { Body, BodyState, Received, Replica } from "tumble-client";
import type { Predictor } from "tumble-client/predict";

import { Batches, type Batch } from "./batches.js";
import { backdrop, colourOf, paintOf } from "./materials.js";
import { Planes } from "./planes.js";
import { along, ball, box, cylinder, pointer, partsOf, up, vector, type Model, type Part } from "./shapes.js";
import { drawWater } from "./water.js";
import { drawWheels } from "./wheels.js";

const jointColour = new Color("#ffb454");
const visorColour = new Color("#141a2a");
const pointerColour = new Color("#ffd60a");
const white = new Color("#ffffff");
const one = new Vector3(1, 1, 1);

/** A line from a dragged body to the pointer. */
export interface Tether {
  body: Body;
  end: Vector3;
}

/** The bodies that are highlighted for the user. */
export interface Highlights {
  selected?: Body;
  /** The character or vehicle that the user drives. */
  own?: Body;
  tether?: Tether;
}

/** What is kept of a body between frames. */
interface BodyVisual {
  shape: Body["shape"];
  parts: Part[];
  /** The bounding box in the body's own frame. */
  bounds: Box3;
  /** The direction that a character faces, in radians about Y. */
  heading: number;
}

/** Draws a world's bodies, joints and water. */
export class WorldRenderer {
  readonly batches = new Batches();
  readonly planes = new Planes();
  private readonly visuals = new WeakMap<Body, BodyVisual>();
  private readonly pose = new Matrix4();
  private readonly matrix = new Matrix4();
  private readonly turn = new Quaternion();
  private readonly colour = new Color();

  draw(world: Replica | undefined, { selected, own, tether }: Highlights, predictor?: Predictor): void {
    const planes: Body[] = [];
    this.batches.begin();
    for (const body of world?.bodies.values() ?? []) {
      if (!body.enabled || paintOf(body)?.cover === "none") continue;
      if (body.shape?.type === "plane") planes.push(body);
      else this.drawBody(body, predictor?.predicts(body) ? predictor.state(body) : body.state, body === selected);
    }
    for (const joint of world?.joints.values() ?? []) this.drawJoint(joint, world!);
    for (const water of world?.water ?? []) drawWater(this.batches, water, world!.settings.dimensions === 2);
    if (own?.enabled && world?.bodies.get(own.id) === own) this.drawPointer(own);
    if (tether) this.drawRod(vector(tether.body.drawn.position), tether.end, 0.025, white);
    this.batches.end();
    this.planes.show(planes, world?.settings.dimensions === 2);
  }

  /** Empty for a plane. */
  boundsOf(body: Body): Box3 {
    return this.visualOf(body).bounds.clone().applyMatrix4(this.poseOf(body));
  }

  private visualOf(body: Body): BodyVisual {
    let visual = this.visuals.get(body);
    if (!visual || visual.shape !== body.shape) {
      visual = { shape: body.shape, parts: partsOf(body.shape), bounds: new Box3(), heading: 0 };
      for (const { model, matrix } of visual.parts) {
        visual.bounds.union(this.batchOf(model, body).geometry.boundingBox!.clone().applyMatrix4(matrix));
      }
      this.visuals.set(body, visual);
    }
    return visual;
  }

  /** The stripe shows rotation, so a static body is drawn without it. */
  private batchOf(model: Model, body: Body): Batch {
    const plain = body.motion === "static" && model.material === "striped";
    const glass = body.trigger || paintOf(body)?.cover === "glass";
    return this.batches.of(model, glass ? "glass" : plain ? "smooth" : model.material);
  }

  private poseOf({ drawn }: Body): Matrix4 {
    return this.pose.makeRotationFromQuaternion(this.turn.fromArray(drawn.rotation)).setPosition(...drawn.position);
  }

  private drawBody(body: Body, state: BodyState, selected: boolean): void {
    const visual = this.visualOf(body);
    const pose = this.poseOf(body);
    this.colour.copy(colourOf(body));
    if (state.asleep && body.motion === "dynamic" && !paintOf(body)) this.colour.lerp(backdrop, 0.58);
    if (selected) this.colour.multiplyScalar(1.4).addScalar(0.08);
    for (const { model, matrix } of visual.parts) {
      this.batchOf(model, body).add(this.matrix.multiplyMatrices(pose, matrix), this.colour, body);
    }
    drawWheels(this.batches, body, pose);
    if (body.character) this.drawVisor(body, state, visual);
  }

  /** A character never turns, so its face shows where it is going. */
  private drawVisor(body: Body, state: BodyState, visual: BodyVisual): void {
    const [x, , z] = state.velocity;
    if (Math.hypot(x, z) > 0.3) visual.heading = Math.atan2(x, z);
    const radius = (visual.bounds.max.x - visual.bounds.min.x) / 2;
    const turn = this.turn.setFromAxisAngle(up, visual.heading);
    const centre = new Vector3(0, visual.bounds.max.y - 1.1 * radius, 0.72 * radius).applyQuaternion(turn);
    const size = new Vector3(0.6, 0.24, 0.36).multiplyScalar(radius);
    const matrix = this.matrix.compose(centre.add(vector(body.drawn.position)), turn, size);
    this.batches.of(box).add(matrix, visorColour, body);
  }

  private drawPointer(body: Body): void {
    const { min, max } = this.visualOf(body).bounds;
    const size = 0.3 * Math.min(max.x - min.x, 1);
    const centre = vector(body.drawn.position).addScaledVector(up, max.y + 2 * size);
    const matrix = this.matrix.compose(centre, this.turn.identity(), one.clone().multiplyScalar(size));
    this.batches.of(pointer).add(matrix, pointerColour);
  }

  private drawJoint(joint: Received.JointInfo, world: Replica): void {
    const [a, b] = [world.bodies.get(joint.a), world.bodies.get(joint.b)];
    if (!a?.enabled || (!b?.enabled && joint.b !== 0n)) return;
    const anchorA = vector(joint.anchor_a).applyMatrix4(this.poseOf(a));
    const axis = vector(joint.axis_a).applyQuaternion(this.turn);
    const anchorB = b ? vector(joint.anchor_b).applyMatrix4(this.poseOf(b)) : vector(joint.anchor_b);
    const size = this.visualOf(a).bounds.getSize(new Vector3());
    const radius = Math.min(0.06 * size.length(), 0.1);
    // The flat camera would not see a joint that lies inside its bodies.
    if (world.settings.dimensions === 2) anchorA.z = anchorB.z = size.z;

    this.drawRod(anchorA, anchorB, 0.35 * radius, jointColour);
    if (joint.kind === "generic") this.drawBlock(anchorB, radius);
    else this.drawKnob(anchorB, radius);
    if (joint.kind === "distance") {
      this.drawKnob(anchorA, radius);
      return;
    }
    this.drawRod(vector(a.drawn.position), anchorA, 0.35 * radius, jointColour);
    if (b && b.motion !== "static") this.drawRod(vector(b.drawn.position), anchorB, 0.35 * radius, jointColour);
    if (joint.kind === "hinge" || joint.kind === "slider" || joint.kind === "generic") {
      axis.multiplyScalar(4 * radius);
      this.drawRod(anchorA.clone().sub(axis), anchorA.clone().add(axis), 0.7 * radius, jointColour);
    }
  }

  private drawKnob(centre: Vector3, radius: number): void {
    const matrix = this.matrix.compose(centre, this.turn.identity(), one.clone().multiplyScalar(radius));
    this.batches.of(ball, "smooth").add(matrix, jointColour);
  }

  private drawBlock(centre: Vector3, halfSize: number): void {
    const matrix = this.matrix.compose(centre, this.turn.identity(), one.clone().multiplyScalar(halfSize));
    this.batches.of(box).add(matrix, jointColour);
  }

  private drawRod(from: Vector3, to: Vector3, radius: number, colour: Color): void {
    const length = from.distanceTo(to);
    if (length < radius) return;
    const matrix = along(from, to, new Vector3(radius, length / 2, radius), this.matrix);
    this.batches.of(cylinder, "smooth").add(matrix, colour);
  }
}

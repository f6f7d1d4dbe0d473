import { Color, Matrix4, Quaternion, Vector3 } from "three";
import type { Body, BodyState, Replica } from "tumble-client";
import type { Predictor } from "tumble-client/predict";

import type { Game } from "../game/description.js";
import { Batches, type Batch } from "./batches.js";
import { Effects } from "./effects.js";
import { Figure } from "./figure.js";
import type { Limb } from "./gltf_file.js";
import { drawJoint, drawRod } from "./joints.js";
import { backdrop, colourOf, paintOf } from "./materials.js";
import { localBoundsOf, shapePartsOf } from "./obstacles.js";
import { Planes } from "./planes.js";
import { noseOf, poseOf } from "./poses.js";
import { box, cone, up, vector, type Model } from "./shapes.js";
import type { Visual, Visuals } from "./visuals.js";
import { drawWater } from "./water.js";
import { drawWheels, wheelPose } from "./wheels.js";

const visorColour = new Color("#141a2a");
const markerColour = new Color("#ffd60a");
const white = new Color("#ffffff");

/** A line from a dragged body to the pointer. */
export interface Tether {
  body: Body;
  end: Vector3;
}

/** What decides the picture, besides the world. */
export interface View {
  game?: Game;
  predictor?: Predictor;
  /** Without them, bodies are drawn as their shapes. */
  visuals?: Visuals;
  selected?: Body;
  /** It gets a marker over its head. */
  marked?: Body;
  /** It is left out, since the camera is inside it. */
  unseen?: Body;
  /** A character that faces this way, wherever it walks. */
  aiming?: { body: Body; direction: Vector3 };
  tether?: Tether;
}

const highlight = (colour: Color): Color => colour.multiplyScalar(1.4).addScalar(0.08);

/** Draws a world's bodies, decoration, joints, water and effects. */
export class WorldRenderer {
  readonly batches = new Batches();
  readonly planes = new Planes();
  readonly effects = new Effects();
  /** Whether the next frame would differ even if no body moved. */
  animating = false;
  private readonly figures = new WeakMap<Body, Figure>();
  private readonly pose = new Matrix4();
  private readonly matrix = new Matrix4();
  private readonly colour = new Color();

  /** `seconds` have passed since the last call. */
  draw(world: Replica, view: View, seconds: number): void {
    const { batches } = this;
    const { visuals, marked, tether } = view;
    const flat = world.settings.dimensions === 2;
    const planes: Body[] = [];
    batches.begin();
    this.animating = false;
    for (const body of world.bodies.values()) {
      if (!body.enabled || body === view.unseen || paintOf(body)?.cover === "none") continue;
      const visual = visuals?.get(body.visual);
      if (body.shape?.type === "plane" && !visual?.pieces.length) planes.push(body);
      else this.drawBody(body, visual, world, view, seconds);
    }
    for (const { model, matrix } of visuals?.decoration ?? []) batches.of(model).add(matrix, white);
    for (const joint of world.joints.values()) {
      // A model shows its own hinges, but not a rope between two bodies.
      const modelled = visuals?.get(world.bodies.get(joint.a)?.visual ?? "") && joint.kind !== "distance";
      if (!modelled) drawJoint(batches, joint, world);
    }
    for (const water of world.water) drawWater(batches, water, flat);
    if (marked?.enabled && world.bodies.get(marked.id) === marked) this.drawMarker(marked);
    if (tether) drawRod(batches, vector(tether.body.drawn.position), tether.end, 0.025, white);
    if (this.effects.draw(batches, (body) => this.frameOf(body))) this.animating = true;
    batches.end();
    this.planes.show(planes, flat);
  }

  /** A body's pose, turned as its figure is. */
  private frameOf(body: Body): Matrix4 {
    const figure = this.figures.get(body);
    return figure ? new Matrix4().makeRotationY(figure.yaw).setPosition(...body.drawn.position) : poseOf(body);
  }

  private drawBody(body: Body, visual: Visual | undefined, world: Replica, view: View, seconds: number): void {
    const state = view.predictor?.predicts(body) ? view.predictor.state(body) : body.state;
    if (!body.character) this.figures.delete(body);
    else if (!this.figures.has(body)) this.figures.set(body, new Figure(body));
    const figure = this.figures.get(body);
    if (figure) {
      const aim = view.aiming?.body === body ? view.aiming.direction : undefined;
      figure.advance(seconds, state, world, view.game?.facing === "body" ? noseOf(body) : aim, visual?.bounds);
      this.animating ||= figure.animating;
    }
    if (visual) this.drawVisual(body, visual, body === view.selected, figure);
    else this.drawShape(body, state, body === view.selected, figure);
  }

  private drawVisual(body: Body, { pieces, bounds }: Visual, selected: boolean, figure?: Figure): void {
    const pose = figure ? figure.pose(bounds, this.pose) : poseOf(body, this.pose);
    const limbPose = (limb: Limb): Matrix4 | undefined =>
      limb.kind === "Wheel" ? wheelPose(body, limb.index) : figure?.limbPose(limb);
    for (const { model, matrix, tinted, limb } of pieces) {
      const moved = limb && limbPose(limb)?.multiply(new Matrix4().makeTranslation(limb.pivot.clone().negate()));
      this.matrix.multiplyMatrices(pose, moved?.multiply(matrix) ?? matrix);
      this.colour.copy(tinted ? colourOf(body) : white);
      this.batches.of(model).add(this.matrix, selected ? highlight(this.colour) : this.colour, body);
    }
    if (!pieces.some(({ limb }) => limb?.kind === "Wheel")) drawWheels(this.batches, body, pose);
  }

  private drawShape(body: Body, state: BodyState, selected: boolean, figure?: Figure): void {
    const pose = poseOf(body, this.pose);
    this.colour.copy(colourOf(body));
    if (state.asleep && body.motion === "dynamic" && !paintOf(body)) this.colour.lerp(backdrop, 0.58);
    if (selected) highlight(this.colour);
    for (const { model, matrix } of shapePartsOf(body)) {
      this.batchOf(model, body).add(this.matrix.multiplyMatrices(pose, matrix), this.colour, body);
    }
    drawWheels(this.batches, body, pose);
    if (figure) this.drawVisor(body);
  }

  /** The stripe shows rotation, so a static body is drawn without it. */
  private batchOf(model: Model, body: Body): Batch {
    const plain = body.motion === "static" && model.material === "striped";
    const glass = body.trigger || paintOf(body)?.cover === "glass";
    return this.batches.of(model, glass ? "glass" : plain ? "smooth" : model.material);
  }

  /** It shows which way a bare capsule faces. */
  private drawVisor(body: Body): void {
    const { min, max } = localBoundsOf(body);
    const radius = (max.x - min.x) / 2;
    const size = new Vector3(0.6, 0.24, 0.36).multiplyScalar(radius);
    const matrix = this.matrix.compose(new Vector3(0, max.y - 1.1 * radius, -0.72 * radius), new Quaternion(), size);
    this.batches.of(box).add(matrix.premultiply(this.frameOf(body)), visorColour, body);
  }

  private drawMarker(body: Body): void {
    const { min, max } = localBoundsOf(body);
    const size = 0.3 * Math.min(max.x - min.x, 1);
    const centre = vector(body.drawn.position).addScaledVector(up, max.y + 2 * size);
    this.batches.of(cone).add(this.matrix.makeScale(size, size, size).setPosition(centre), markerColour);
  }
}

import { NeutralToneMapping, Plane, PolarGridHelper, Raycaster, Scene, Vector2, Vector3 } from "three";
import { WebGLRenderer, type Ray } from "three";
import type { Body, Replica, Vec3 } from "tumble-client";
import type { Predictor } from "tumble-client/predict";

import { effectOf, gameOf, type Game } from "../game/description.js";
import { Cameras } from "./cameras.js";
import { ChaseCamera } from "./chase.js";
import { DebugLines } from "./debug_lines.js";
import { Flashes } from "./flashes.js";
import { materials } from "./materials.js";
import { Problems } from "./problems.js";
import { vector } from "./shapes.js";
import { Sky } from "./sky.js";
import { Visuals } from "./visuals.js";
import { WorldRenderer, type Tether, type View } from "./world_renderer.js";

/** Metres. With the chase camera, the shadows and the fog are those of an orbiting camera this far from its target. */
const chaseScale = 36;

/** What is under the pointer. */
export interface Pick {
  ray: Ray;
  point: Vector3;
  body?: Body;
}

/** The picture: a world, its lights and its cameras. It is drawn only when something has changed. */
export class Stage {
  readonly cameras: Cameras;
  readonly chase = new ChaseCamera();
  readonly flashes = new Flashes();
  readonly debugLines = new DebugLines();
  readonly problems = new Problems();
  visuals = new Visuals([], this.problems, () => {});
  showsColliders = false;
  selected?: Body;
  /** The body that the user drives. Set it with possess(). */
  own?: Body;
  predictor?: Predictor;
  followed?: Body;
  tether?: Tether;
  /** Called at the start of each frame, in time to set that frame's input. */
  beforeFrame = (): void => {};

  private world?: Replica;
  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  private readonly sky = new Sky(this.scene);
  private readonly worldRenderer = new WorldRenderer();
  /** Gives a sense of depth where there is no ground. */
  private readonly compass = new PolarGridHelper(50, 12, 10, 96, "#27334f", "#27334f");
  private stale = true;
  private readonly covered = new Vector2();
  private lastFrame = 0;
  /** The chase camera has lost its body, and stays where it is until there is another. */
  private awaitsBody = false;

  /** `fine` is for shadows and smooth edges. */
  constructor(
    readonly canvas: HTMLCanvasElement,
    fine: boolean,
  ) {
    this.renderer = new WebGLRenderer({ canvas, antialias: fine });
    this.renderer.toneMapping = NeutralToneMapping;
    this.renderer.shadowMap.enabled = fine;
    this.scene.add(this.worldRenderer.batches.group, this.worldRenderer.planes.group, this.flashes.mesh, this.compass);
    this.scene.add(this.debugLines.group);

    this.cameras = new Cameras(canvas);
    this.cameras.controls.addEventListener("change", () => this.invalidate());
    canvas.addEventListener("webglcontextrestored", () => this.invalidate());
    new ResizeObserver(() => this.resize()).observe(canvas);
    this.resize();
  }

  get game(): Game | undefined {
    return gameOf(this.world);
  }

  /** Whether the picture is the chase camera's, as it is in a game for as long as the user's body is followed. */
  get chasing(): boolean {
    if (!this.game || this.cameras.isFlat) return false;
    return this.own ? this.followed === this.own : this.awaitsBody && !this.followed;
  }

  /** The level direction that is to the right in the picture. */
  get right(): Vector3 {
    return new Vector3(1, 0, 0).applyQuaternion(this.chasing ? this.chase.rotation : this.cameras.camera.quaternion);
  }

  invalidate(): void {
    this.stale = true;
  }

  /** Sets how many CSS pixels at the right and the bottom lie under panels. The picture is centred in the rest. */
  cover(right: number, bottom: number): void {
    if (this.covered.equals(new Vector2(right, bottom))) return;
    this.covered.set(right, bottom);
    this.resize();
  }

  show(world: Replica): void {
    const before = this.world;
    const same = world.info.name === before?.info.name && world.settings.dimensions === before.settings.dimensions;
    this.clear();
    this.world = world;
    this.compass.visible = vector(world.settings.gravity).length() === 0 && world.settings.dimensions === 3;
    if (JSON.stringify(world.info.files) !== JSON.stringify(this.visuals.files) || !same) {
      this.problems.forget();
      this.visuals.dispose();
      this.visuals = new Visuals(world.info.files, this.problems, () => this.invalidate());
    }
    world.on("value", (key) => key === "viewer" && this.invalidate());
    world.on("control_event", ({ name, data, bodies }) => this.predictor || this.showEffect(name, data, bodies[0]));
    if (!same) this.fit();
  }

  /** Shows no world. The next is framed afresh, whatever its name. */
  clear(): void {
    this.world = undefined;
    this.debugLines.clear();
    this.worldRenderer.effects.clear();
    this.possess(undefined);
    this.selected = this.followed = undefined;
    this.invalidate();
  }

  /** Brings what moves into view, with whatever scenery is not far larger. */
  fit(): void {
    this.awaitsBody = false;
    if (this.world) this.cameras.fit(this.world);
    this.invalidate();
  }

  /** Makes a body the user's own, and follows it. */
  possess(body: Body | undefined): void {
    // A body that goes is no longer followed by the time that this hears of it.
    if (this.own || body) this.awaitsBody = !body && (this.followed ?? this.own) === this.own;
    if (body || this.followed === this.own) this.followed = body;
    this.own = body;
    if (body) this.chase.reset(body);
    this.invalidate();
  }

  /** Turns the chase camera, by radians. */
  look(right: number, down: number): void {
    if (this.chasing) this.chase.look(right, down, this.game!.camera);
    this.invalidate();
  }

  /** Undefined unless there is a crosshair. */
  underCrosshair(): Vector3 | undefined {
    const { own, world, game } = this;
    if (!own || !world || game?.aim !== "camera" || !this.chasing) return undefined;
    if (this.chase.follow(own, world, game.camera, 0)) this.invalidate();
    return this.chase.pointAhead(own, world);
  }

  /** Shows the game's effect of that name, if it has one. */
  showEffect(name: string, data: string, body?: Body): void {
    try {
      const effect = effectOf(this.game, name, data);
      if (!effect) return;
      const named = effect.body;
      body ??= [...(this.world?.bodies.values() ?? [])].find((one) => one.name === named || String(one.id) === named);
      // A body that is out of view has no effects either.
      if (body || named === undefined) this.worldRenderer.effects.add(name, effect, body);
      this.invalidate();
    } catch (error) {
      this.problems.report((error as Error).message);
    }
  }

  /** The distance along a ray to the first solid plane that it would pass behind. */
  clearanceAlong(ray: Ray): number {
    const ahead = this.worldRenderer.planes.solid.filter((plane) => plane.normal.dot(ray.direction) < 0);
    return Math.min(...ahead.map((plane) => ray.distanceToPlane(plane) ?? 0));
  }

  frame(now: number): void {
    const seconds = Math.max(now - this.lastFrame, 0) / 1000;
    this.lastFrame = now;
    this.beforeFrame();
    if (this.advance(now)) this.invalidate();
    this.moveCamera(seconds);
    if (this.debugLines.update(now)) this.invalidate();
    if (!this.stale && !this.flashes.active && !this.worldRenderer.animating) return;
    this.stale = false;
    const { camera, distance, controls } = this.cameras;
    this.cameras.update();
    const [focus, scale] = this.chasing ? [this.chase.focus(chaseScale / 2), chaseScale] : [controls.target, distance];
    this.sky.update(this.game?.sky, camera, focus, scale);
    if (this.world) this.worldRenderer.draw(this.world, this.view, seconds);
    this.worldRenderer.batches.group.visible = this.worldRenderer.planes.group.visible = this.world !== undefined;
    this.flashes.mesh.visible = !this.game;
    this.flashes.update(now, camera);
    this.renderer.render(this.scene, camera);
  }

  /** The ray from the camera through the pointer. */
  pointerRay({ clientX, clientY }: MouseEvent): Raycaster {
    const caster = new Raycaster();
    const { clientWidth, clientHeight } = this.canvas;
    this.cameras.update();
    const spot = new Vector2((2 * clientX) / clientWidth - 1, 1 - (2 * clientY) / clientHeight);
    caster.setFromCamera(spot, this.cameras.camera);
    return caster;
  }

  /** Where nothing is hit, the point is as far away as the camera's target. */
  pick(pointer: MouseEvent): Pick {
    const caster = this.pointerRay(pointer);
    const { ray } = caster;
    const facing = new Plane().setFromNormalAndCoplanarPoint(ray.direction, this.cameras.controls.target);
    const { point, body } = this.cast(caster) ?? { point: facing.projectPoint(ray.origin, new Vector3()) };
    return { ray, body, point: this.cameras.isFlat ? point.setZ(0) : point };
  }

  /** Where a point is on the page, in CSS pixels. */
  project(point: Vec3): { x: number; y: number } {
    this.cameras.update();
    const { x, y } = vector(point).project(this.cameras.camera);
    return { x: ((x + 1) / 2) * this.canvas.clientWidth, y: ((1 - y) / 2) * this.canvas.clientHeight };
  }

  private get view(): View {
    const { game, predictor, selected, tether, own, chasing, chase } = this;
    const visuals = this.showsColliders ? undefined : this.visuals;
    const view = { game, predictor, selected, tether, visuals };
    if (!chasing || !own) return { ...view, marked: own };
    const aiming = game?.aim === "camera" ? { body: own, direction: chase.forward } : undefined;
    return { ...view, aiming, unseen: chase.isInside(own) ? own : undefined };
  }

  /** Brings the bodies to this time. Returns whether any has moved. */
  private advance(now: number): boolean {
    const { predictor } = this;
    if (!predictor) return this.world?.interpolate(now) ?? false;
    predictor.setRadius(this.game?.predict_radius ?? 0);
    const moved = predictor.update(now);
    for (const { status, event } of predictor.events) {
      const isNew = status === "predicted" || status === "unpredicted";
      if (isNew && "name" in event && event.bodies[0]) this.showEffect(event.name, event.data, event.bodies[0]);
    }
    return moved;
  }

  private moveCamera(seconds: number): void {
    const { world, own, followed, cameras, chase } = this;
    if (!world) return;
    if (cameras.takeOver(this.chasing ? chase : undefined)) this.invalidate();
    if (!this.chasing) cameras.advance(world, this.tether ? undefined : followed, seconds);
    else if (own && chase.follow(own, world, this.game!.camera, seconds)) this.invalidate();
  }

  /** Triggers and walls are seen through, so a trigger is picked only if nothing but scenery is behind it. */
  private cast(caster: Raycaster): { point: Vector3; body: Body } | undefined {
    const { batches, planes } = this.worldRenderer;
    if (this.world) this.worldRenderer.draw(this.world, this.view, 0);
    this.scene.updateMatrixWorld();
    const hits = caster.intersectObjects([batches.group, planes.group]).flatMap(({ object, instanceId, point }) => {
      const body = (object.userData as (Body | undefined)[])[instanceId ?? 0];
      return body && !("material" in object && object.material === materials.wall) ? [{ point, body }] : [];
    });
    const solid = hits.find((hit) => !hit.body.trigger);
    return solid && solid.body.motion !== "static" ? solid : hits.at(0);
  }

  private resize(): void {
    const { clientWidth, clientHeight } = this.canvas;
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.setSize(clientWidth, clientHeight, false);
    this.cameras.resize(clientWidth, Math.max(clientHeight, 1), this.covered);
    this.chase.resize(Math.max(clientWidth, 1) / Math.max(clientHeight, 1));
    this.invalidate();
  }
}

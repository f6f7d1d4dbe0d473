import { Box3, DirectionalLight, Fog, HemisphereLight, NeutralToneMapping, Plane, Raycaster } from "three";
import { PolarGridHelper, Scene, Vector2, Vector3, WebGLRenderer, type Ray } from "three";
import type { Body, Replica, Vec3 } from "tumble-client";
import type { Predictor } from "tumble-client/predict";

import { Cameras } from "./cameras.js";
import { DebugLines } from "./debug_lines.js";
import { Flashes } from "./flashes.js";
import { backdrop, materials } from "./materials.js";
import { up, vector } from "./shapes.js";
import { WorldRenderer, type Tether } from "./world_renderer.js";

const towardSun = new Vector3(-0.4, 0.8, 0.6).normalize();
const shadowPixels = 2048;

/** What is under the pointer. */
export interface Pick {
  ray: Ray;
  point: Vector3;
  body?: Body;
}

/** The picture: a world, its lights and its camera. It is drawn only when something has changed. */
export class Stage {
  readonly cameras: Cameras;
  readonly flashes = new Flashes();
  readonly debugLines = new DebugLines();
  selected?: Body;
  own?: Body;
  predictor?: Predictor;
  followed?: Body;
  tether?: Tether;

  private world?: Replica;
  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  private readonly fog = new Fog(backdrop);
  private readonly sun = new DirectionalLight("#fff1dd", 2.7);
  private readonly worldRenderer = new WorldRenderer();
  /** Gives a sense of depth where there is no ground. */
  private readonly compass = new PolarGridHelper(50, 12, 10, 96, "#27334f", "#27334f");
  private stale = true;
  private readonly covered = new Vector2();
  private lastFrame = 0;

  /** `fine` is for shadows and smooth edges. */
  constructor(
    readonly canvas: HTMLCanvasElement,
    fine: boolean,
  ) {
    this.renderer = new WebGLRenderer({ canvas, antialias: fine });
    this.renderer.toneMapping = NeutralToneMapping;
    this.renderer.shadowMap.enabled = fine;
    this.sun.shadow.mapSize.setScalar(shadowPixels);
    this.sun.shadow.radius = 2.5;
    Object.assign(this.scene, { background: backdrop, fog: this.fog });
    this.scene.add(new HemisphereLight("#dbe6ff", "#8a8098", 1.9), this.sun, this.sun.target);
    this.scene.add(this.worldRenderer.batches.group, this.worldRenderer.planes.group, this.flashes.mesh, this.compass);
    this.scene.add(this.debugLines.group);

    this.cameras = new Cameras(canvas);
    this.cameras.controls.addEventListener("change", () => this.invalidate());
    canvas.addEventListener("webglcontextrestored", () => this.invalidate());
    new ResizeObserver(() => this.resize()).observe(canvas);
    this.resize();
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
    const same = world.info.name === this.world?.info.name;
    this.world = world;
    this.debugLines.clear();
    this.compass.visible = vector(world.settings.gravity).length() === 0 && world.settings.dimensions === 3;
    this.selected = this.followed = undefined;
    if (!same) this.fit();
    this.invalidate();
  }

  /** Brings what moves into view, with whatever scenery is not far larger. */
  fit(): void {
    const bodies = [...(this.world?.bodies.values() ?? [])].filter((body) => body.enabled);
    const bounds = new Box3();
    for (const body of bodies) if (body.motion !== "static") bounds.union(this.worldRenderer.boundsOf(body));
    const span = (box: Box3): number => box.getSize(new Vector3()).length();
    const most = bounds.isEmpty() ? Infinity : Math.max(3 * span(bounds), 30);
    for (const body of bodies) {
      const wider = this.worldRenderer.boundsOf(body).union(bounds);
      if (span(wider) < most) bounds.copy(wider);
    }
    for (const joint of this.world?.joints.values() ?? []) {
      if (joint.b === 0n) bounds.expandByPoint(vector(joint.anchor_b));
    }
    const flat = this.world?.settings.dimensions === 2;
    const centre = bounds.getCenter(new Vector3());
    bounds.expandByPoint(this.surfaceUnder(centre, most) ?? centre);
    this.cameras.fit(bounds.union(new Box3().setFromCenterAndSize(centre, new Vector3(10, 4, 10))), flat);
    this.invalidate();
  }

  surfaceUnder(point: Vector3, within: number): Vector3 | undefined {
    return this.cast(new Raycaster(point, up.clone().negate(), 0, within))?.point;
  }

  /** The distance along a ray to the first solid plane that it would pass behind. */
  clearanceAlong(ray: Ray): number {
    const ahead = this.worldRenderer.planes.solid.filter((plane) => plane.normal.dot(ray.direction) < 0);
    return Math.min(...ahead.map((plane) => ray.distanceToPlane(plane) ?? 0));
  }

  frame(now: number): void {
    const moved = this.predictor ? this.predictor.update(now) : this.world?.interpolate(now);
    const share = 1 - Math.exp((this.lastFrame - now) / 150);
    this.lastFrame = now;
    if (this.followed) this.cameras.approach(vector(this.followed.drawn.position), share);
    if (this.debugLines.update(now)) this.invalidate();
    if (!moved && !this.stale && !this.flashes.active) return;
    this.stale = false;
    this.cameras.update();
    this.light();
    this.worldRenderer.draw(this.world, this, this.predictor);
    this.flashes.update(now, this.cameras.camera);
    this.renderer.render(this.scene, this.cameras.camera);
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

  /** Triggers and walls are seen through, so a trigger is picked only if nothing but scenery is behind it. */
  private cast(caster: Raycaster): { point: Vector3; body: Body } | undefined {
    const { batches, planes } = this.worldRenderer;
    this.worldRenderer.draw(this.world, this);
    planes.group.updateMatrixWorld();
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
    this.invalidate();
  }

  /** The shadows and the fog keep to the scale of what the camera sees. */
  private light(): void {
    const { distance, isFlat, controls } = this.cameras;
    const radius = 0.9 * distance;
    const { camera } = this.sun.shadow;
    Object.assign(camera, { left: -radius, right: radius, bottom: -radius, top: radius, near: 0, far: 4 * radius });
    camera.updateProjectionMatrix();
    this.sun.shadow.normalBias = (4 * radius) / shadowPixels;
    this.sun.castShadow = !isFlat;
    this.sun.target.position.copy(controls.target);
    this.sun.position.copy(controls.target).addScaledVector(towardSun, 2 * radius);
    Object.assign(this.fog, isFlat ? { near: 1e6, far: 2e6 } : { near: 1.1 * distance, far: 3.5 * distance });
  }
}

import { MOUSE, MathUtils, OrthographicCamera, PerspectiveCamera, TOUCH, Vector3 } from "three";
import type { Box3, Vector2 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Body, Replica } from "tumble-client";

import type { ChaseCamera } from "./chase.js";
import { floorHeightAt, framingOf, spanOf } from "./framing.js";
import { easing } from "./poses.js";
import { vector } from "./shapes.js";

const fieldOfView = 38;
const halfViewSlope = Math.tan(MathUtils.degToRad(fieldOfView / 2));
/** From the target toward the camera. */
const openingView = new Vector3(0.5, 0.48, 0.85).normalize();
const squareView = new Vector3(0, 0.68, 0.73).normalize();
const flatDistance = 200;
/** How many times wider than at first the view may grow by itself, to keep up with bodies that spread out. */
const maxGrowth = 4;
/** Seconds between two looks at where the bodies are. */
const framingInterval = 0.5;

const hasFloor = ({ settings }: Replica): boolean => settings.dimensions === 3 && vector(settings.gravity).y < 0;

/** An orbiting camera, and a flat one for 2D worlds. Either can follow a body, or give way to the chase camera. */
export class Cameras {
  readonly controls: OrbitControls;
  private readonly perspective = new PerspectiveCamera(fieldOfView);
  private readonly flat = new OrthographicCamera(-1, 1, 1, -1, 1, 2 * flatDistance);
  /** The aspect ratio of the part of the picture that no panel covers. */
  private clearAspect = 1;
  /** Where the orbiting camera was last found to be above the floor. */
  private readonly checked = new Vector3();
  private chase?: ChaseCamera;
  /** What the view keeps to, from a fit until the user takes the camera. */
  private framing?: { bounds: Box3; maxSpan: number; age: number };

  constructor(canvas: HTMLCanvasElement) {
    this.perspective.position.copy(openingView).multiplyScalar(20);
    this.controls = new OrbitControls(this.perspective, canvas);
    Object.assign(this.controls, { minDistance: 0.2, maxDistance: 5000, minZoom: 1e-4, maxZoom: 50 });
    for (const use of ["pointerdown", "wheel"]) {
      addEventListener(use, ({ target }) => target === canvas && (this.framing = undefined), { capture: true });
    }
  }

  get camera(): PerspectiveCamera | OrthographicCamera {
    return this.chase?.camera ?? (this.controls.object as PerspectiveCamera | OrthographicCamera);
  }

  get isFlat(): boolean {
    return this.controls.object === this.flat;
  }

  /** The distance to the target, in metres. The flat camera gives that of a perspective camera that shows as much. */
  get distance(): number {
    return this.isFlat ? 1 / (this.flat.zoom * halfViewSlope) : this.controls.getDistance();
  }

  resize(width: number, height: number, covered: Vector2): void {
    this.clearAspect = (width - covered.x) / height;
    Object.assign(this.flat, { left: -width / height, right: width / height });
    for (const camera of [this.perspective, this.flat]) {
      camera.setViewOffset(width, height, covered.x / 2, covered.y / 2, width, height);
    }
  }

  fit(world: Replica): void {
    const { controls } = this;
    const flat = world.settings.dimensions === 2;
    this.takeOver(undefined);
    controls.object = flat ? this.flat : this.perspective;
    controls.enableRotate = !flat;
    controls.maxPolarAngle = hasFloor(world) ? 0.49 * Math.PI : Math.PI;
    controls.mouseButtons.LEFT = flat ? MOUSE.PAN : MOUSE.ROTATE;
    controls.touches.ONE = flat ? TOUCH.PAN : TOUCH.ROTATE;
    const bounds = framingOf(world);
    this.framing = { bounds, maxSpan: maxGrowth * spanOf(bounds), age: 0 };
    this.frame(bounds, 1);
  }

  /** Shows the chase camera's picture, or with none goes on from where that was. Returns whether that is a change. */
  takeOver(chase: ChaseCamera | undefined): boolean {
    if (chase === this.chase) return false;
    if (this.chase) {
      this.controls.target.copy(this.chase.pivot);
      this.perspective.position.copy(this.chase.pivot).addScaledVector(this.chase.forward, -16);
      this.controls.update();
    }
    this.chase = chase;
    this.controls.enabled = !chase;
    this.framing = undefined;
    return true;
  }

  /** Moves on by `seconds`: after a body, or else to keep the world in its frame. */
  advance(world: Replica, followed: Body | undefined, seconds: number): void {
    if (followed) {
      this.framing = undefined;
      this.shift(vector(followed.drawn.position).sub(this.controls.target).multiplyScalar(easing(seconds, 0.15)));
    }
    if (this.framing) this.keepFramed(world, this.framing, seconds);
    if (hasFloor(world)) this.riseAboveFloor(world, !followed);
  }

  comeWithin(metres: number): void {
    if (this.isFlat || this.distance <= metres) return;
    this.perspective.position.sub(this.controls.target).setLength(metres).add(this.controls.target);
    this.controls.update();
  }

  /** From above and along -Z, so that the walking keys follow the world's axes. */
  lookSquarely(metres: number): void {
    if (this.isFlat) return;
    this.perspective.position.copy(this.controls.target).addScaledVector(squareView, metres);
    this.controls.update();
  }

  /** Scales the near and far planes with the distance, to keep the depth buffer precise. */
  update(): void {
    Object.assign(this.perspective, { near: this.distance / 50, far: this.distance * 30 });
    this.camera.updateProjectionMatrix();
    this.camera.updateMatrixWorld();
  }

  /** Moves the camera, and unless told otherwise its target too. */
  private shift(by: Vector3, withTarget = true): void {
    if (by.length() < 1e-4) return;
    this.controls.object.position.add(by);
    if (withTarget) this.controls.target.add(by);
    this.controls.update();
  }

  private riseAboveFloor(world: Replica, withTarget: boolean): void {
    const { position } = this.perspective;
    if (position.equals(this.checked)) return;
    const lowest = floorHeightAt(world, position) + 0.3 + this.distance / 40;
    if (position.y < lowest) this.shift(new Vector3(0, lowest - position.y, 0), withTarget);
    this.checked.copy(position);
  }

  private keepFramed(world: Replica, framing: NonNullable<Cameras["framing"]>, seconds: number): void {
    if ((framing.age += seconds) >= framingInterval) {
      const wider = framingOf(world).union(framing.bounds);
      if (spanOf(wider) <= framing.maxSpan) framing.bounds = wider;
      framing.age = 0;
    }
    this.frame(framing.bounds, easing(seconds, 0.6));
  }

  /** Goes a share of the way to the opening view of a box. */
  private frame(bounds: Box3, share: number): void {
    const { controls, flat } = this;
    controls.target.lerp(bounds.getCenter(new Vector3()), share);
    const half = bounds.getSize(new Vector3()).multiplyScalar(0.5);
    if (this.isFlat) {
      flat.position.copy(controls.target).setZ(flatDistance);
      flat.zoom = MathUtils.lerp(flat.zoom, 0.72 / Math.max(half.y, half.x / this.clearAspect), share);
    } else {
      const place = bounds.getCenter(new Vector3()).addScaledVector(openingView, this.distanceToShow(half));
      this.perspective.position.lerp(place, share);
    }
    controls.update();
  }

  /** Far enough for each corner of a box about the target to be in the opening view. */
  private distanceToShow(half: Vector3): number {
    const right = new Vector3(0, 1, 0).cross(openingView).normalize();
    const upward = openingView.clone().cross(right);
    const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((i) => vector([i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1]));
    const distances = corners.map((corner) => {
      corner.multiply(half);
      const extent = Math.max(Math.abs(corner.dot(upward)), Math.abs(corner.dot(right)) / this.clearAspect);
      return extent / halfViewSlope + corner.dot(openingView);
    });
    return Math.max(...distances);
  }
}

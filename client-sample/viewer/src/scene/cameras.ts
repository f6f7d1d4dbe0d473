import { MOUSE, MathUtils, OrthographicCamera, PerspectiveCamera, TOUCH, Vector3 } from "three";
import type { Box3, Vector2 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

const fieldOfView = 38;
const halfViewSlope = Math.tan(MathUtils.degToRad(fieldOfView / 2));
/** From the target toward the camera. */
const openingView = new Vector3(0.5, 0.48, 0.85).normalize();
const squareView = new Vector3(0, 0.68, 0.73).normalize();
const flatDistance = 200;

/** An orbiting camera, and a flat one for 2D worlds. Either can follow a point. */
export class Cameras {
  readonly controls: OrbitControls;
  private readonly perspective = new PerspectiveCamera(fieldOfView);
  private readonly flat = new OrthographicCamera(-1, 1, 1, -1, 1, 2 * flatDistance);
  /** The aspect ratio of the part of the picture that no panel covers. */
  private clearAspect = 1;

  constructor(canvas: HTMLCanvasElement) {
    this.perspective.position.copy(openingView).multiplyScalar(20);
    this.controls = new OrbitControls(this.perspective, canvas);
    Object.assign(this.controls, { minDistance: 0.2, maxDistance: 5000, minZoom: 1e-4, maxZoom: 50 });
  }

  get camera(): PerspectiveCamera | OrthographicCamera {
    return this.controls.object as PerspectiveCamera | OrthographicCamera;
  }

  get isFlat(): boolean {
    return this.camera === this.flat;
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

  fit(bounds: Box3, flat: boolean): void {
    const { controls } = this;
    controls.object = flat ? this.flat : this.perspective;
    controls.enableRotate = !flat;
    controls.mouseButtons.LEFT = flat ? MOUSE.PAN : MOUSE.ROTATE;
    controls.touches.ONE = flat ? TOUCH.PAN : TOUCH.ROTATE;
    bounds.getCenter(controls.target);
    const half = bounds.getSize(new Vector3()).multiplyScalar(0.5);
    if (flat) {
      this.flat.position.copy(controls.target).setZ(flatDistance);
      this.flat.zoom = 0.72 / Math.max(half.y, half.x / this.clearAspect);
    } else {
      this.perspective.position.copy(controls.target).addScaledVector(openingView, this.distanceToShow(half));
    }
    controls.update();
  }

  /** Moves a share of the way to a point, and keeps the angle and the distance. */
  approach(point: Vector3, share: number): void {
    const shift = point.clone().sub(this.controls.target).multiplyScalar(share);
    if (shift.length() < 1e-4) return;
    this.camera.position.add(shift);
    this.controls.target.add(shift);
    this.controls.update();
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

  /** Far enough for a box about the target to be in the opening view, give or take its nearest corner. */
  private distanceToShow(half: Vector3): number {
    const right = new Vector3(0, 1, 0).cross(openingView).normalize();
    const radiusAlong = ({ x, y, z }: Vector3): number => half.dot({ x: Math.abs(x), y: Math.abs(y), z: Math.abs(z) });
    const extent = Math.max(radiusAlong(openingView.clone().cross(right)), radiusAlong(right) / this.clearAspect);
    return extent / halfViewSlope + 0.5 * radiusAlong(openingView);
  }
}

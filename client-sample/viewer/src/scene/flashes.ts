import { AdditiveBlending, CanvasTexture, Color, InstancedMesh, Matrix4, MeshBasicMaterial } from "three";
import { PlaneGeometry, Vector3, type Camera } from "three";
import type { Vec3 } from "tumble-client";

const capacity = 256;
const lifeMs = 380;
const warm = new Color("#ffc978");

function glow(): CanvasTexture {
  const canvas = Object.assign(document.createElement("canvas"), { width: 64, height: 64 });
  const context = canvas.getContext("2d")!;
  const gradient = context.createRadialGradient(32, 32, 0, 32, 32, 32);
  for (let stop = 0; stop <= 8; stop++) gradient.addColorStop(stop / 8, `rgb(255 255 255 / ${(1 - stop / 8) ** 2.5})`);
  context.fillStyle = gradient;
  context.fillRect(0, 0, 64, 64);
  return new CanvasTexture(canvas);
}

/** A glow at each collision, whose volume goes with its impulse. */
export class Flashes {
  readonly mesh = new InstancedMesh(
    new PlaneGeometry(2, 2),
    new MeshBasicMaterial({ map: glow(), blending: AdditiveBlending, transparent: true, depthTest: false, fog: false }),
    capacity,
  );
  private live: { point: Vector3; radius: number; born: number }[] = [];

  constructor() {
    this.mesh.frustumCulled = false;
    this.mesh.setColorAt(0, warm);
  }

  add(point: Vec3, impulse: number, now: number): void {
    if (this.live.length === capacity) this.live.shift();
    this.live.push({ point: new Vector3(...point), radius: Math.min(0.16 * Math.cbrt(impulse), 1.3), born: now });
  }

  /** Whether the last frame showed any, or the next will. */
  get active(): boolean {
    return this.live.length > 0;
  }

  update(now: number, camera: Camera): void {
    this.live = this.live.filter((flash) => now - flash.born < lifeMs);
    const [matrix, scale, colour] = [new Matrix4(), new Vector3(), new Color()];
    this.live.forEach(({ point, radius, born }, i) => {
      const age = Math.max(now - born, 0) / lifeMs;
      this.mesh.setMatrixAt(i, matrix.compose(point, camera.quaternion, scale.setScalar(radius * (0.7 + 0.6 * age))));
      this.mesh.setColorAt(i, colour.copy(warm).multiplyScalar(1.1 * (1 - age) ** 2));
    });
    this.mesh.count = this.live.length;
    this.mesh.instanceMatrix.needsUpdate = this.mesh.instanceColor!.needsUpdate = true;
  }
}

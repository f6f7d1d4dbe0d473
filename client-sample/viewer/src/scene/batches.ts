import { DynamicDrawUsage, Group, InstancedBufferAttribute, InstancedMesh, Matrix4 } from "three";
import type { BufferGeometry, Color, Material } from "three";
import type { Body } from "tumble-client";

import { materials } from "./materials.js";
import { geometryOf, type Model } from "./shapes.js";

const mirror = new Matrix4().makeScale(-1, 1, 1);
const unmirrored = new Matrix4();

/** All the instances of one model, which are one draw call. */
export class Batch {
  mesh: InstancedMesh;
  /** The body that each instance belongs to, for picking. */
  readonly bodies: (Body | undefined)[] = [];

  constructor(
    private readonly group: Group,
    readonly geometry: BufferGeometry,
    private readonly material: Material,
    /** three.js draws the right side of a mirrored mesh, but not of a mirrored instance, so the mesh is mirrored. */
    private readonly mirrored = false,
  ) {
    this.mesh = this.allocate(8);
  }

  add(matrix: Matrix4, colour: Color, body?: Body): void {
    const index = this.bodies.push(body) - 1;
    if (index === this.mesh.instanceMatrix.count) this.grow();
    this.mesh.setMatrixAt(index, this.mirrored ? unmirrored.multiplyMatrices(mirror, matrix) : matrix);
    this.mesh.setColorAt(index, colour);
  }

  upload(): void {
    this.mesh.count = this.bodies.length;
    this.mesh.boundingSphere = null;
    this.mesh.instanceMatrix.needsUpdate = true;
    this.mesh.instanceColor!.needsUpdate = true;
  }

  private allocate(capacity: number): InstancedMesh {
    const mesh = new InstancedMesh(this.geometry, this.material, capacity);
    if (this.mirrored) mesh.applyMatrix4(mirror);
    mesh.instanceMatrix.setUsage(DynamicDrawUsage);
    mesh.instanceColor = new InstancedBufferAttribute(new Float32Array(3 * capacity), 3).setUsage(DynamicDrawUsage);
    mesh.frustumCulled = false;
    mesh.castShadow = mesh.receiveShadow = !this.material.transparent;
    mesh.userData = this.bodies;
    this.group.add(mesh);
    return mesh;
  }

  private grow(): void {
    const full = this.mesh;
    this.mesh = this.allocate(2 * full.instanceMatrix.count);
    this.mesh.instanceMatrix.array.set(full.instanceMatrix.array);
    this.mesh.instanceColor!.array.set(full.instanceColor!.array);
    full.removeFromParent().dispose();
  }
}

/** Instanced drawing, filled afresh for each frame. A model that a frame does not use is freed. */
export class Batches {
  readonly group = new Group();
  private readonly byMaterial = new Map<Material, Map<string, Batch>>();

  of(model: Model, look = model.material): Batch {
    const material = typeof look === "string" ? materials[look] : look;
    if (!this.byMaterial.has(material)) this.byMaterial.set(material, new Map());
    const batches = this.byMaterial.get(material)!;
    if (!batches.has(model.key)) {
      batches.set(model.key, new Batch(this.group, geometryOf(model).clone(), material, model.mirrored));
    }
    return batches.get(model.key)!;
  }

  begin(): void {
    for (const batches of this.byMaterial.values()) for (const batch of batches.values()) batch.bodies.length = 0;
  }

  end(): void {
    for (const [material, batches] of this.byMaterial) {
      for (const [key, batch] of batches) {
        if (batch.bodies.length > 0) {
          batch.upload();
          continue;
        }
        batch.mesh.removeFromParent().dispose();
        batch.geometry.dispose();
        batches.delete(key);
      }
      if (batches.size === 0) this.byMaterial.delete(material);
    }
  }
}

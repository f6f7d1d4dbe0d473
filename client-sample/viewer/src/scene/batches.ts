import { DynamicDrawUsage, Group, InstancedBufferAttribute, InstancedMesh } from "three";
import type { BufferGeometry, Color, Matrix4 } from "three";
import type { Body } from "tumble-client";

import { materials, type MaterialName } from "./materials.js";
import type { Model } from "./shapes.js";

/** All the instances of one model, which are one draw call. */
export class Batch {
  mesh: InstancedMesh;
  /** The body that each instance belongs to, for picking. */
  readonly bodies: (Body | undefined)[] = [];

  constructor(
    private readonly group: Group,
    readonly geometry: BufferGeometry,
    private readonly material: MaterialName,
  ) {
    geometry.computeBoundingBox();
    this.mesh = this.allocate(8);
  }

  add(matrix: Matrix4, colour: Color, body?: Body): void {
    const index = this.bodies.push(body) - 1;
    if (index === this.mesh.instanceMatrix.count) this.grow();
    this.mesh.setMatrixAt(index, matrix);
    this.mesh.setColorAt(index, colour);
  }

  upload(): void {
    this.mesh.count = this.bodies.length;
    this.mesh.boundingSphere = null;
    this.mesh.instanceMatrix.needsUpdate = true;
    this.mesh.instanceColor!.needsUpdate = true;
  }

  private allocate(capacity: number): InstancedMesh {
    const mesh = new InstancedMesh(this.geometry, materials[this.material], capacity);
    mesh.instanceMatrix.setUsage(DynamicDrawUsage);
    mesh.instanceColor = new InstancedBufferAttribute(new Float32Array(3 * capacity), 3).setUsage(DynamicDrawUsage);
    mesh.frustumCulled = false;
    mesh.castShadow = mesh.receiveShadow = !materials[this.material].transparent;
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
  private readonly byMaterial = new Map<MaterialName, Map<string, Batch>>();

  of(model: Model, material = model.material): Batch {
    if (!this.byMaterial.has(material)) this.byMaterial.set(material, new Map());
    const batches = this.byMaterial.get(material)!;
    if (!batches.has(model.key)) batches.set(model.key, new Batch(this.group, model.make(), material));
    return batches.get(model.key)!;
  }

  begin(): void {
    for (const batches of this.byMaterial.values()) for (const batch of batches.values()) batch.bodies.length = 0;
  }

  end(): void {
    for (const batches of this.byMaterial.values()) {
      for (const [key, batch] of batches) {
        if (batch.bodies.length > 0) {
          batch.upload();
          continue;
        }
        batch.mesh.removeFromParent().dispose();
        batch.geometry.dispose();
        batches.delete(key);
      }
    }
  }
}

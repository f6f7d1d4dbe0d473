// Writes parts as a binary glTF file. Equal parts give equal bytes.
import * as gltf from "@gltf-transform/core";
import * as THREE from "three";
import { mergeVertices } from "three/addons/utils/BufferGeometryUtils.js";
import type { Material, Part, Vec3 } from "./parts.js";

/** Drops the last digits, in which the sines and powers of two JavaScript engines may differ, and the sign of zero. */
function rounded<T extends number[]>(values: Readonly<T>): T {
  return values.map((value) => Math.round(value * 1e6) / 1e6 + 0) as T;
}

function linear(color: string): gltf.vec3 {
  const { r, g, b } = new THREE.Color(color);
  return rounded<gltf.vec3>([r, g, b]);
}

function quaternion([x, y, z]: Vec3): gltf.vec4 {
  const { degToRad } = THREE.MathUtils;
  const angles = new THREE.Euler(degToRad(x), degToRad(y), degToRad(z), "YZX");
  return rounded<gltf.vec4>(new THREE.Quaternion().setFromEuler(angles).toArray());
}

/** Positions, normals and indices, with each distinct vertex once. */
function triangles(source: THREE.BufferGeometry): Record<"positions" | "normals" | "indices", number[]> {
  const bare = source.clone();
  if (!bare.hasAttribute("normal")) bare.computeVertexNormals();
  bare.attributes = { position: bare.getAttribute("position"), normal: bare.getAttribute("normal") };
  const welded = mergeVertices(bare);
  return {
    positions: rounded([...welded.getAttribute("position").array]),
    normals: rounded([...welded.getAttribute("normal").array]),
    indices: [...welded.index!.array],
  };
}

class Writer {
  readonly document = new gltf.Document();
  private readonly buffer = this.document.createBuffer();
  private readonly made = new Map<string, gltf.Property>();

  node(part: Part): gltf.Node {
    const node = this.document.createNode(part.name).setExtras(part.extras ?? {});
    if (part.position) node.setTranslation(rounded<gltf.vec3>(part.position));
    if (part.rotation) node.setRotation(quaternion(part.rotation));
    if (part.scale) node.setScale(rounded<gltf.vec3>(part.scale));
    if (part.geometry) node.setMesh(this.mesh(part.geometry, part.material ?? "silver"));
    for (const child of part.children ?? []) node.addChild(this.node(child));
    return node;
  }

  /** What has the same content is stored once. */
  private shared<T extends gltf.Property>(content: unknown, make: () => T): T {
    const key = JSON.stringify(content);
    if (!this.made.has(key)) this.made.set(key, make());
    return this.made.get(key) as T;
  }

  private mesh(geometry: THREE.BufferGeometry, material: Material | string): gltf.Mesh {
    const { positions, normals, indices } = triangles(geometry);
    const Indices = positions.length / 3 < 0xffff ? Uint16Array : Uint32Array;
    return this.shared([positions, normals, indices, material], () => {
      const primitive = this.document.createPrimitive()
        .setAttribute("POSITION", this.accessor("VEC3", new Float32Array(positions)))
        .setAttribute("NORMAL", this.accessor("VEC3", new Float32Array(normals)))
        .setIndices(this.accessor("SCALAR", new Indices(indices)))
        .setMaterial(this.material(typeof material === "string" ? { color: material } : material));
      return this.document.createMesh().addPrimitive(primitive);
    });
  }

  private accessor(type: gltf.GLTF.AccessorType, array: gltf.TypedArray): gltf.Accessor {
    const make = (): gltf.Accessor => this.document.createAccessor("", this.buffer).setType(type).setArray(array);
    return this.shared([type, array], make);
  }

  private material(material: Material): gltf.Material {
    const { name, color, emissive = "black", roughness = 0.8, metalness = 0, opacity = 1 } = material;
    return this.shared(material, () => this.document.createMaterial(name)
      .setBaseColorFactor([...linear(color), opacity])
      .setEmissiveFactor(linear(emissive))
      .setRoughnessFactor(roughness)
      .setMetallicFactor(metalness)
      .setAlphaMode(opacity < 1 ? "BLEND" : "OPAQUE")
      .setDoubleSided(material.doubleSided ?? false));
  }
}

export function glb(parts: Part[]): Promise<Uint8Array> {
  const writer = new Writer();
  const scene = writer.document.createScene();
  for (const part of parts) scene.addChild(writer.node(part));
  writer.document.getRoot().setDefaultScene(scene);
  return new gltf.NodeIO().setVertexLayout(gltf.VertexLayout.SEPARATE).writeBinary(writer.document);
}

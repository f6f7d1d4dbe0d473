/** Reads a served glTF file into pieces that can be drawn in batches. */

import { Float32BufferAttribute, InstancedMesh, LoadingManager, Matrix4, Mesh, MeshStandardMaterial } from "three";
import { SkinnedMesh, Texture, Vector3, type BufferGeometry, type Material, type Object3D } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import type { Received } from "tumble-client";

import type { Model, Part } from "./shapes.js";

/** A node that the viewer moves by itself. */
export interface Limb {
  kind: "Wheel" | "Leg" | "Arm";
  index: number;
  /** The node's origin, in the body's frame. */
  pivot: Vector3;
}

export interface Piece extends Part {
  tinted: boolean;
  limb?: Limb;
}

/** With no surroundings to reflect, a pure metal would be black. */
const maxMetalness = 0.5;

/** It fetches its decoder when a file first needs it. */
const draco = new DRACOLoader().setDecoderPath("./").setWorkerLimit(1);

const urlOf = (file: Received.FileInfo): string => `files/${file.hash}`;
const nameOf = (node: Object3D): string => (node.userData.name as string | undefined) ?? "";

/** Gives the address of a buffer or an image that a file refers to. Nothing is fetched from anywhere else. */
function resolve(uri: string, from: string, files: Received.FileInfo[]): string {
  if (/^(data|blob):/.test(uri)) return uri;
  const path = from.split("/").slice(0, -1);
  for (const step of decodeURIComponent(uri).split(/[/\\]/)) {
    if (step === "..") path.pop();
    else if (step && step !== ".") path.push(step);
  }
  const file = files.find(({ name }) => name === path.join("/"));
  if (!file) throw new Error(`the world does not serve "${path.join("/")}"`);
  return urlOf(file);
}

/** The geometry in the pose that its skin and its morph targets give. */
function posedGeometry(mesh: Mesh): BufferGeometry {
  const geometry = mesh.geometry.clone();
  const positions = new Float32BufferAttribute(3 * geometry.attributes.position.count, 3);
  const vertex = new Vector3();
  for (let i = 0; i < positions.count; i++) positions.setXYZ(i, ...mesh.getVertexPosition(i, vertex).toArray());
  geometry.morphAttributes = {};
  geometry.setAttribute("position", positions).deleteAttribute("normal").computeVertexNormals();
  return geometry;
}

/** The position and rotation that the server gives a body at this transform, which is `node`'s or one below it. */
function rigidPart(transform: Matrix4, node: Object3D, flips = new Vector3(1, 1, 1)): Matrix4 {
  // The axes alone do not tell two mirrorings from a half turn.
  for (let at: Object3D | null = node; at; at = at.parent) {
    flips.multiply(new Vector3(...at.scale.toArray().map((scale) => (scale < 0 ? -1 : 1))));
  }
  const x = new Vector3().setFromMatrixColumn(transform, 0).multiplyScalar(flips.x).normalize();
  const y = new Vector3().setFromMatrixColumn(transform, 1).multiplyScalar(flips.y);
  y.addScaledVector(x, -y.dot(x)).normalize();
  return new Matrix4().makeBasis(x, y, x.clone().cross(y)).copyPosition(transform);
}

/** Where each copy of a mesh is in the file. */
function transformsOf(mesh: Mesh): Matrix4[] {
  if (!(mesh instanceof InstancedMesh)) return [mesh.matrixWorld.clone()];
  const copies = Array.from({ length: mesh.count }, (_, i) => instanceOf(mesh as InstancedMesh, i));
  return copies.map((copy) => copy.premultiply(mesh.matrixWorld));
}

function instanceOf(mesh: InstancedMesh, index: number): Matrix4 {
  return new Matrix4().fromArray(mesh.instanceMatrix.array, 16 * index);
}

export class GltfFile {
  private readonly models = new Map<string, Model>();
  private readonly named = new Map<string, Object3D>();
  /** The nodes that the server has made bodies of. */
  private readonly bodyNodes: Set<Object3D>;

  private constructor(
    private readonly nodes: Object3D[],
    private readonly roots: Object3D[],
    /** A file may hold nothing but the shapes of a physics extension. */
    readonly hasMeshes: boolean,
    bodyBits: ArrayLike<number>,
  ) {
    this.bodyNodes = new Set(nodes.filter((_, i) => (bodyBits[i >> 3] >> i % 8) & 1));
    for (const node of nodes) {
      if (!this.named.has(nameOf(node))) this.named.set(nameOf(node), node);
      if (!node.parent) node.updateMatrixWorld();
    }
  }

  static async load(file: Received.FileInfo, files: Received.FileInfo[]): Promise<GltfFile> {
    const response = await fetch(urlOf(file));
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const manager = new LoadingManager().setURLModifier((uri) => resolve(uri, file.name, files));
    const loader = new GLTFLoader(manager).setDRACOLoader(draco).setMeshoptDecoder(MeshoptDecoder);
    const { parser } = await loader.parseAsync(await response.arrayBuffer(), "");
    const json = parser.json as { scene?: number; scenes?: { nodes?: number[] }[]; meshes?: unknown[] };
    const nodes = (await parser.getDependencies("node")) as Object3D[];
    const scene = json.scenes?.[json.scene ?? 0];
    const roots = scene ? (scene.nodes ?? []).map((i) => nodes[i]) : nodes.filter((node) => !node.parent);
    return new GltfFile(nodes, roots, Boolean(json.meshes?.length), file.body_nodes);
  }

  /** What belongs to no body, in the file's frame. */
  decoration(): Piece[] {
    return this.roots.flatMap((root) => (this.bodyNodes.has(root) ? [] : this.collect(root, new Matrix4())));
  }

  /** `fragment` is what follows a visual's "#". The pieces are in the body's frame. Throws if there is no such node. */
  piecesOf(fragment: string | undefined): Piece[] {
    if (fragment === undefined) return this.roots.flatMap((root) => this.collect(root, new Matrix4(), new Set()));
    const [, index, instance] = /^\/nodes\/(\d+)(?:\/(\d+))?$/.exec(fragment) ?? [];
    const node = index ? this.nodes.at(Number(index)) : this.named.get(fragment);
    if (!node) throw new Error("the file has no such node");
    if (instance) return this.instance(node, Number(instance));
    return this.collect(node, rigidPart(node.matrixWorld, node).invert());
  }

  /** Frees the textures and shaders. Batches free their own geometries. */
  dispose(): void {
    for (const material of new Set([...this.models.values()].map((model) => model.material as Material))) {
      for (const value of Object.values(material)) if (value instanceof Texture) value.dispose();
      material.dispose();
    }
  }

  private instance(node: Object3D, index: number): Piece[] {
    // A mesh of several primitives is a group, and gltfpack may move a mesh to a child.
    const candidates = [node, ...node.children.filter((child) => !this.bodyNodes.has(child))];
    const meshes = [...new Set(candidates.flatMap((one) => [one, ...(nameOf(one) ? [] : one.children)]))]
      .filter((one): one is InstancedMesh => one instanceof InstancedMesh && index < one.count);
    if (meshes.length === 0) throw new Error("the node has no such instance");
    return meshes.map((mesh) => {
      const local = instanceOf(mesh, index);
      const flips = new Vector3(local.determinant() < 0 ? -1 : 1, 1, 1);
      const transform = local.premultiply(mesh.matrixWorld);
      return this.pieceOf(mesh, rigidPart(transform, mesh, flips).invert().multiply(transform));
    });
  }

  /** The meshes at and below a node, down to the `ends`. `toFrame` leads from the file's frame to the result's. */
  private collect(node: Object3D, toFrame: Matrix4, ends = this.bodyNodes, limb?: Limb): Piece[] {
    const [, kind, index] = /^(Wheel|Leg|Arm)(\d+)(?:\.\d+)?$/.exec(nameOf(node)) ?? [];
    if (kind) {
      const pivot = new Vector3().setFromMatrixPosition(node.matrixWorld).applyMatrix4(toFrame);
      limb = { kind: kind as Limb["kind"], index: Number(index), pivot };
    }
    const mesh = node instanceof Mesh ? (node as Mesh) : undefined;
    const own = mesh ? transformsOf(mesh).map((matrix) => this.pieceOf(mesh, matrix.premultiply(toFrame), limb)) : [];
    const below = node.children.filter((child) => !ends.has(child));
    return [...own, ...below.flatMap((child) => this.collect(child, toFrame, ends, limb))];
  }

  private pieceOf(mesh: Mesh, matrix: Matrix4, limb?: Limb): Piece {
    const material = mesh.material as Material;
    if (material instanceof MeshStandardMaterial) material.metalness = Math.min(material.metalness, maxMetalness);
    const mirrored = matrix.determinant() < 0;
    const posed = mesh instanceof SkinnedMesh || mesh.morphTargetInfluences !== undefined;
    const key = `${posed ? mesh.uuid : mesh.geometry.uuid} ${material.uuid} ${mirrored}`;
    const make = (): BufferGeometry => (posed ? posedGeometry(mesh) : mesh.geometry);
    if (!this.models.has(key)) this.models.set(key, { key, material, mirrored, make });
    return { model: this.models.get(key)!, matrix, tinted: /^tint(\.\d+)?$/.test(material.name), limb };
  }
}

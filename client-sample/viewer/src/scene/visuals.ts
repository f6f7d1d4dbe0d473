import { Matrix4, Quaternion, Vector3, type Box3 } from "three";
import type { Received } from "tumble-client";

import { GltfFile, type Piece } from "./gltf_file.js";
import type { Problems } from "./problems.js";
import { boundsOfParts, vector } from "./shapes.js";

/** What is drawn for a body, in its frame. */
export interface Visual {
  pieces: Piece[];
  bounds: Box3;
}

const visualForm = /^([^#]*?\.(?:glb|gltf))(?:\?scale=([^#]*))?(?:#(.*))?$/is;

const maxEagerBytes = 1 << 20;

const reasonOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

function placed(pieces: Piece[], transform: Matrix4): Piece[] {
  return pieces.map(({ matrix, limb, ...piece }) => ({
    ...piece,
    matrix: matrix.clone().premultiply(transform),
    limb: limb && { ...limb, pivot: limb.pivot.clone().applyMatrix4(transform) },
  }));
}

/** The models in a world's served files. A large file that is no level is fetched only once it is needed. */
export class Visuals {
  /** The parts of the world's levels that belong to no body, in the world's frame. */
  decoration: Piece[] = [];
  /** A file has no value while it loads, or if it has failed to. */
  private readonly loaded = new Map<string, GltfFile | undefined>();
  private readonly visuals = new Map<string, Visual | undefined>();
  private loading = 0;

  constructor(
    readonly files: Received.FileInfo[],
    private readonly problems: Problems,
    private readonly changed: () => void,
  ) {
    for (const file of files) {
      const isSmallModel = file.size <= maxEagerBytes && visualForm.test(file.name);
      if (isSmallModel || file.placements.length > 0) void this.load(file);
    }
  }

  /** Whether no file is on its way. */
  get settled(): boolean {
    return this.loading === 0;
  }

  /** Undefined while it loads, and if it cannot be drawn. A name that is not a glTF file's is some other client's. */
  get(name: string): Visual | undefined {
    if (name && !this.visuals.has(name)) {
      try {
        this.visuals.set(name, this.make(name));
      } catch (error) {
        this.visuals.set(name, undefined);
        this.problems.report(`The visual "${name}" is drawn as its shape: ${reasonOf(error)}.`);
      }
    }
    return this.visuals.get(name);
  }

  dispose(): void {
    for (const file of this.loaded.values()) file?.dispose();
  }

  private make(name: string): Visual | undefined {
    const [, fileName, scaleText = "1", fragment] = visualForm.exec(name) ?? [];
    if (!fileName) return undefined;
    const info = this.files.find((file) => file.name === fileName);
    if (!info) throw new Error("the world does not serve that file");
    const scale = Number(scaleText);
    if (!(scale > 0 && scale < Infinity)) throw new Error("its scale must be a positive number");
    if (!this.loaded.has(fileName)) void this.load(info);
    const file = this.loaded.get(fileName);
    if (!file?.hasMeshes) return undefined;
    const pieces = placed(file.piecesOf(fragment), new Matrix4().makeScale(scale, scale, scale));
    return { pieces, bounds: boundsOfParts(pieces) };
  }

  private async load(info: Received.FileInfo): Promise<void> {
    this.loaded.set(info.name, undefined);
    this.loading++;
    try {
      const file = await GltfFile.load(info, this.files);
      this.loaded.set(info.name, file);
      for (const { position, rotation = [0, 0, 0, 1], scale } of info.placements) {
        const turn = new Quaternion(...rotation).normalize();
        const placing = new Matrix4().compose(vector(position), turn, new Vector3().setScalar(scale));
        this.decoration = this.decoration.concat(placed(file.decoration(), placing));
      }
      for (const [name, visual] of this.visuals) if (!visual) this.visuals.delete(name);
    } catch (error) {
      this.problems.report(`Shapes are drawn in place of "${info.name}", which did not load: ${reasonOf(error)}`);
    }
    this.loading--;
    this.changed();
  }
}

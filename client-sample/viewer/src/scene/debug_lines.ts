import { BufferGeometry, Color, Float32BufferAttribute, Group, LineBasicMaterial, LineSegments } from "three";
import { Points, PointsMaterial } from "three";
import type { Received } from "tumble-client";

const capacity = 16384;
/** A line for one tick stays until the next lines come, or for this long. */
const shortestLifeMs = 150;
const onTop = { vertexColors: true, depthTest: false, transparent: true, fog: false, toneMapped: false };

interface Shown {
  line: Received.DebugLine;
  until: number;
}

const isPoint = ({ from, to }: Received.DebugLine): boolean => from.every((value, axis) => value === to[axis]);

function geometryOf(lines: Received.DebugLine[]): BufferGeometry {
  const colours = lines.map((line) => new Color(line.color).toArray()).flatMap((rgb) => [...rgb, ...rgb]);
  return new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(lines.flatMap(({ from, to }) => [...from, ...to]), 3))
    .setAttribute("color", new Float32BufferAttribute(colours, 3));
}

/** The lines and points that a world's rules draw for admins. They show through bodies. */
export class DebugLines {
  private readonly lines = new LineSegments(new BufferGeometry(), new LineBasicMaterial(onTop));
  private readonly points = new Points(
    new BufferGeometry(),
    new PointsMaterial({ ...onTop, size: 9, sizeAttenuation: false }),
  );
  readonly group = new Group().add(this.lines, this.points);
  private shown: Shown[] = [];
  private changed = false;

  add(lines: Received.DebugLine[], now: number): void {
    const added = lines.map((line) => ({ line, until: now + Math.max(1000 * line.seconds, shortestLifeMs) }));
    this.shown = [...this.shown.filter(({ line }) => line.seconds > 0), ...added].slice(-capacity);
    this.changed = true;
  }

  clear(): void {
    this.shown = [];
    this.changed = true;
  }

  /** Returns whether the picture has changed. */
  update(now: number): boolean {
    const live = this.shown.filter(({ until }) => until > now);
    if (!this.changed && live.length === this.shown.length) return false;
    this.shown = live;
    this.changed = false;
    for (const drawn of [this.lines, this.points]) {
      drawn.geometry.dispose();
      const wanted = live.filter(({ line }) => isPoint(line) === (drawn === this.points));
      drawn.geometry = geometryOf(wanted.map(({ line }) => line));
      drawn.renderOrder = 1;
    }
    return true;
  }
}

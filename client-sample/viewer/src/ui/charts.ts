import type { Client, Received } from "tumble-client";

import { byId, formatNumber, make } from "./dom.js";

const points = 40;

function svgElement(tag: string): SVGElement {
  return document.createElementNS("http://www.w3.org/2000/svg", tag);
}

/** A statistic's current value, and a line chart of its recent values on an axis that starts at zero. */
class Chart {
  private readonly values: number[] = [];
  private readonly output = make("output", "–");
  private readonly line = svgElement("polyline");
  private readonly area = svgElement("polygon");

  constructor(
    label: string,
    private readonly unit: string,
    colour: string,
  ) {
    const svg = svgElement("svg");
    svg.setAttribute("viewBox", "0 0 104 30");
    svg.setAttribute("preserveAspectRatio", "none");
    svg.style.color = colour;
    svg.append(this.area, this.line);
    this.output.setAttribute("aria-live", "off");
    byId("charts").append(make("figure", make("figcaption", make("span", label), this.output), svg));
  }

  add(value: number): void {
    if (this.values.push(value) > points) this.values.shift();
    const top = 1.15 * Math.max(...this.values) || 1;
    const x = (i: number): number => (104 * (i + points - this.values.length)) / (points - 1);
    const line = this.values.map((each, i) => `${x(i)},${30 * (1 - each / top)}`).join(" ");
    this.line.setAttribute("points", line);
    this.area.setAttribute("points", `${x(0)},30 ${line} 104,30`);
    this.output.textContent = `${formatNumber(value)} ${this.unit}`;
  }
}

/** The mean tick time in ms between two histograms. Bin i is centred on 2^((i + 0.5) / 16) microseconds. */
function meanTickTime(before: bigint[], after: bigint[]): number {
  const counts = after.map((count, i) => Math.max(Number(count - (before[i] ?? 0n)), 0));
  const total = counts.reduce((sum, count, i) => sum + count * 2 ** ((i + 0.5) / 16), 0);
  return total / 1000 / (counts.reduce((sum, count) => sum + count, 0) || 1);
}

export class Charts {
  private readonly roundTrip = new Chart("Round trip", "ms", "#4cc9f0");
  private readonly bytes = new Chart("Received", "kB/s", "#52e0a4");
  private readonly tickTime = new Chart("Tick time", "ms", "#ffb454");
  private readonly bodies = new Chart("Bodies", "", "#b69cff");
  private readonly clients = new Chart("Clients", "", "#ff7a9c");
  private last?: { time: number; bytes: number; statistics: Received.Statistics };

  async sample(client: Client): Promise<void> {
    const statistics = await client.getStatistics();
    const { last } = this;
    const now = (this.last = { time: performance.now(), bytes: client.bytesReceived, statistics });
    if (!last) return;
    this.roundTrip.add(client.roundTrip);
    this.bytes.add(Math.max(now.bytes - last.bytes, 0) / Math.max(now.time - last.time, 1));
    this.tickTime.add(meanTickTime(last.statistics.tick_times, statistics.tick_times));
    this.bodies.add(client.world?.bodies.size ?? 0);
    this.clients.add(statistics.clients);
  }
}

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { chromium } from "playwright-core";

import { patienceMs } from "../../../sdk/typescript/tests/harness.js";

function findChromium() {
  const places = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const found = process.env.CHROMIUM ?? places.find((place) => existsSync(place));
  if (!found) throw new Error("these tests need chromium on PATH, or its path in CHROMIUM");
  return found;
}

export function startBrowser(...flags) {
  const args = ["--disable-quic", "--disable-gpu-compositing", "--enable-unsafe-swiftshader", ...flags];
  return chromium.launch({ executablePath: findChromium(), args });
}

/** Software WebGL is slow, so the page is small and draws only on demand. It fails the test if it logs an error. */
export async function openViewer(t, browser, server, { settings = "", ...device } = {}) {
  const viewport = { width: 760, height: 480 };
  const page = await browser.newPage({ viewport, deviceScaleFactor: 0.5, ignoreHTTPSErrors: true, ...device });
  const problems = [];
  page.setDefaultTimeout(patienceMs);
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("console", (message) => {
    if (message.type() === "error" && !/WebSocket|ERR_CONNECTION/.test(message.text())) problems.push(message.text());
  });
  t.after(async () => {
    await page.close();
    if (problems.length > 0) throw new Error(problems.join("\n"));
  });
  await page.goto(`${server.url.replace(/^ws/, "http")}/#fps=0&quality=low&${settings}`);
  return page;
}

/** Waits for a function in the page to give something truthy, and returns that. */
export async function inPage(page, condition, argument) {
  return (await page.waitForFunction(condition, argument, { polling: 100 })).jsonValue();
}

export const inWorld = (page, name = "main") => inPage(page, (name) => tumble.client.world?.info.name === name, name);

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const inState = (page, state) => page.locator(`#status[data-state=${state}]`).waitFor({ state: "attached" });
export const spotOf = (page, point) => page.evaluate((point) => tumble.stage.project(point), point);

export async function clickAt(page, point) {
  const { x, y } = await spotOf(page, point);
  await page.mouse.click(x, y);
}

/** The names of the toolbar's buttons that are shown. */
export const toolsOffered = (page) => page.locator("#tools button:visible").allTextContents();

/** Draws a frame, and gives the red, green and blue of it at a point of the world. */
export function colourAt(page, point) {
  return page.evaluate((point) => {
    const { stage } = tumble;
    stage.invalidate();
    stage.frame(performance.now());
    const { x, y } = stage.project(point);
    const context = new OffscreenCanvas(1, 1).getContext("2d");
    context.drawImage(stage.canvas, -x * devicePixelRatio, -y * devicePixelRatio);
    return [...context.getImageData(0, 0, 1, 1).data];
  }, point);
}

import type { Context } from "../context.js";
import { byId } from "./dom.js";

/** Where there is room for the statistics beside the picture. */
const roomy = matchMedia("(min-width: 721px) and (min-height: 480px)");

/** A button that shows and hides the elements of its `aria-controls`. */
class Toggle {
  /** What the user has chosen, which overrides the default. */
  choice?: boolean;
  private shown = false;

  constructor(readonly button: HTMLElement) {
    button.addEventListener("click", () => this.show((this.choice = !this.shown)));
  }

  show(byDefault: boolean): void {
    this.shown = this.choice ?? byDefault;
    this.button.setAttribute("aria-expanded", String(this.shown));
    for (const id of this.button.getAttribute("aria-controls")!.split(" ")) byId(id).hidden = !this.shown;
  }
}

/** Which panels are open, and how much of the picture they cover. layout.css places them. */
export class Layout {
  private readonly stats = new Toggle(byId("toggle-panel"));
  private readonly tools = new Toggle(byId("toggle-tools"));
  private playing = false;

  constructor(private readonly context: Context) {
    new ResizeObserver(() => this.centrePicture()).observe(byId("dock"));
  }

  /** A game starts with the sandbox's tools and panels put away. */
  show(): void {
    const { stage } = this.context;
    // Between two lives the player has no body, and the panels must not come and go with it.
    const playing = stage.game !== undefined && (this.playing || stage.own !== undefined);
    if (playing !== this.playing) this.stats.choice = this.tools.choice = undefined;
    this.playing = playing;
    this.tools.button.hidden = !playing;
    this.tools.show(!playing);
    this.stats.show(roomy.matches && !playing);
  }

  private centrePicture(): void {
    const { offsetWidth, offsetHeight } = byId("dock");
    const beside = offsetWidth < innerWidth / 2;
    this.context.stage.cover(beside ? offsetWidth : 0, beside ? 0 : offsetHeight);
  }
}

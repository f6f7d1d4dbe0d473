import type { Body } from "tumble-client";

import type { Context } from "../context.js";
import { footingNear } from "../scene/framing.js";
import { byId, setPressed } from "../ui/dom.js";
import { showError } from "../ui/notice.js";
import { Driver } from "./driver.js";
import { character } from "./prefabs.js";

/** Whether it has the shape that Walk gives. That still tells after a reload, when the page has forgotten its id. */
function isWalker({ shape }: Body): boolean {
  const usual = character([0, 0, 0]).shape;
  if (shape?.type !== "capsule" || usual?.type !== "capsule") return false;
  return shape.radius === usual.radius && String([shape.start, shape.end]) === String([usual.start, usual.end]);
}

/** Puts the user in control of a character or a vehicle. The rules may give either, and Walk spawns a character. */
export class CharacterController {
  private readonly driver: Driver;
  private readonly button = byId<HTMLButtonElement>("walk");
  private body?: Body;
  private toggling = false;

  constructor(
    private readonly context: Context,
    private readonly changed: () => void,
  ) {
    this.driver = new Driver(context);
    context.stage.beforeFrame = () => this.drive();
    this.button.addEventListener("click", () => {
      // Space must jump, and not press the button again.
      this.button.blur();
      this.toggling = this.button.disabled = true;
      void this.toggle().catch(showError).finally(() => {
        this.toggling = false;
        this.update();
      });
    });
  }

  /** A game has its own place for help. */
  get hint(): string | undefined {
    return this.context.stage.game && this.body ? "" : this.driver.help || undefined;
  }

  /** Call it several times a second, as there may be no frames. */
  update(): void {
    this.drive();
    if (!this.toggling) this.button.disabled = this.givenByRules;
  }

  private get givenByRules(): boolean {
    return this.body !== undefined && (this.context.stage.game !== undefined || !isWalker(this.body));
  }

  private drive(): void {
    this.driver.update();
    const { own } = this.context.stage;
    if (own !== this.body) this.noticeBody(own);
    this.context.hud.show(this.driver.help);
  }

  private noticeBody(body: Body | undefined): void {
    const { cameras } = this.context.stage;
    this.body = body;
    if (body?.character && this.givenByRules) cameras.lookSquarely(44);
    else if (body) cameras.comeWithin(16);
    setPressed(this.button, body !== undefined);
    this.changed();
  }

  private async toggle(): Promise<void> {
    const { client, stage } = this.context;
    const { target } = stage.cameras.controls;
    if (this.body) await client.command({ type: "despawn", body: this.body.id });
    else if (client.world) await client.spawn(character(footingNear(client.world, target).toArray()));
  }
}

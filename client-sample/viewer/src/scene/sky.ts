import { BackSide, Color, DirectionalLight, Fog, HemisphereLight, Matrix4, Mesh, Quaternion } from "three";
import { ShaderMaterial, SphereGeometry, Vector3, type Camera, type Scene } from "three";

import type { Game } from "../game/description.js";
import { backdrop } from "./materials.js";
import { up } from "./shapes.js";

const shadowPixels = 2048;

interface Weather {
  zenith: string;
  horizon: string;
  cloud: string;
  sun: [colour: string, intensity: number];
  ambient: [above: string, below: string, intensity: number];
  towardSun: [number, number, number];
}

const weathers: Record<Game["sky"], Weather> = {
  day: {
    zenith: "#3583e0", horizon: "#c4e2fa", cloud: "#ffffff",
    sun: ["#fff3df", 2.3], ambient: ["#dfebff", "#b3aa9c", 1.9], towardSun: [-0.4, 0.8, 0.45],
  },
  dusk: {
    zenith: "#2f3a80", horizon: "#f2a97e", cloud: "#f7b7a6",
    sun: ["#ffdcb4", 2.6], ambient: ["#d2d0f7", "#a08a8a", 2], towardSun: [-0.7, 0.5, 0.4],
  },
  night: {
    zenith: "#060a1c", horizon: "#22305a", cloud: "#303d68",
    sun: ["#d3deff", 1.7], ambient: ["#b2c0f2", "#6c6f90", 1.7], towardSun: [-0.3, 0.85, 0.4],
  },
};

/** For a world that is no game, and has a plain backdrop. */
const studio: Weather = {
  ...weathers.night, sun: ["#fff1dd", 2.7], ambient: ["#dbe6ff", "#8a8098", 1.9], towardSun: [-0.4, 0.8, 0.6],
};

const vertexShader = `
  varying vec3 vWay;
  void main() {
    vWay = position;
    gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0)).xyww;
  }`;

const fragmentShader = `
  uniform vec3 zenith, horizon, cloud, sun, towardSun;
  varying vec3 vWay;
  void main() {
    vec3 way = normalize(vWay);
    vec3 colour = mix(horizon, zenith, 1.0 - exp(-3.5 * max(way.y, 0.0)));
    vec2 place = 2.0 * way.xz / (abs(way.y) + 0.2);
    place += 0.45 * sin(1.9 * place.yx + 1.0) + 0.16 * sin(4.7 * place.yx);
    float cover = sin(1.1 * place.x) * sin(0.9 * place.y + 2.0) + 0.35 * sin(0.43 * place.x + 0.6 * place.y);
    colour = mix(colour, cloud, 0.6 * smoothstep(0.35, 1.1, cover) * smoothstep(0.02, 0.2, way.y));
    float near = max(dot(way, towardSun), 0.0);
    gl_FragColor = vec4(colour + sun * (0.12 * pow(near, 60.0) + smoothstep(0.9990, 0.9994, near)), 1.0);
    #include <colorspace_fragment>
  }`;

/** A scene's sky, fog, light and shadows. */
export class Sky {
  private readonly fog = new Fog(backdrop);
  private readonly sun = new DirectionalLight();
  private readonly ambient = new HemisphereLight();
  private readonly towardSun = new Vector3();
  private readonly uniforms = {
    zenith: { value: new Color() },
    horizon: { value: this.fog.color },
    cloud: { value: new Color() },
    sun: { value: this.sun.color },
    towardSun: { value: this.towardSun },
  };
  private readonly dome = new Mesh(
    new SphereGeometry(1, 16, 8),
    new ShaderMaterial({ uniforms: this.uniforms, vertexShader, fragmentShader, side: BackSide, depthWrite: false }),
  );

  constructor(scene: Scene) {
    this.sun.shadow.mapSize.setScalar(shadowPixels);
    this.sun.shadow.radius = 2.5;
    // Drawn after what is opaque, it is shaded only where it shows.
    Object.assign(this.dome, { frustumCulled: false, renderOrder: 1 });
    Object.assign(scene, { background: this.fog.color, fog: this.fog });
    scene.add(this.ambient, this.sun, this.sun.target, this.dome);
  }

  /** The shadows and the fog suit a camera that looks at `focus` from `distance` metres. */
  update(name: Game["sky"] | undefined, camera: Camera, focus: Vector3, distance: number): void {
    const flat = "isOrthographicCamera" in camera;
    const { zenith, horizon, cloud, sun, ambient, towardSun } = name ? weathers[name] : studio;
    this.dome.visible = name !== undefined && !flat;
    this.uniforms.zenith.value.set(zenith);
    this.uniforms.cloud.value.set(cloud);
    this.fog.color.set(name ? horizon : backdrop);
    this.sun.color.set(sun[0]);
    this.ambient.color.set(ambient[0]);
    this.ambient.groundColor.set(ambient[1]);
    [this.sun.intensity, this.ambient.intensity] = [sun[1], ambient[2]];
    this.towardSun.set(...towardSun).normalize();
    const [near, far] = flat ? [1e6, 2e6] : name ? [2, 10] : [1.1, 3.5];
    Object.assign(this.fog, { near: near * distance, far: far * distance });
    this.sun.castShadow = !flat;
    this.aimShadows(focus, 0.9 * distance);
  }

  private aimShadows(focus: Vector3, radius: number): void {
    const { shadow, position, target } = this.sun;
    const { camera } = shadow;
    Object.assign(camera, { left: -radius, right: radius, bottom: -radius, top: radius, near: 0, far: 4 * radius });
    camera.updateProjectionMatrix();
    const pixel = (2 * radius) / shadowPixels;
    shadow.normalBias = 2 * pixel;
    // Moving by whole pixels of the shadow map keeps the shadows' edges from crawling.
    const turn = new Quaternion().setFromRotationMatrix(new Matrix4().lookAt(this.towardSun, new Vector3(), up));
    target.position.copy(focus).applyQuaternion(turn.clone().invert()).divideScalar(pixel).round();
    target.position.multiplyScalar(pixel).applyQuaternion(turn);
    position.copy(target.position).addScaledVector(this.towardSun, 2 * radius);
  }
}

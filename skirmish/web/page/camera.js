// Panning and zooming an SVG.

import { middle } from "./points.js";

export class Camera {
  /** `up` is 1 if y runs up the screen, and -1 if it runs down.
   * @param {Element} screen @param {1 | -1} up @param {(view: View) => void} moved */
  constructor(screen, up, moved) {
    this.screen = screen;
    this.up = up;
    this.moved = moved;
    /** @type {View} */
    this.view = { x: 0, y: 0, scale: 20 };
  }

  get transform() {
    const { x, y, scale } = this.view;
    const { width, height } = this.screen.getBoundingClientRect();
    return `translate(${width / 2} ${height / 2}) scale(${scale} ${-this.up * scale}) translate(${-x} ${-y})`;
  }

  /** @returns {Point} */
  get centre() {
    return [this.view.x, this.view.y];
  }

  /** @returns {Bounds} */
  get bounds() {
    const { x, y, scale } = this.view;
    const [across, up] = [this.screen.clientWidth / 2 / scale, this.screen.clientHeight / 2 / scale];
    return [x - across, y - up, x + across, y + up];
  }

  /** @param {number} pixels */
  units(pixels) {
    return pixels / this.view.scale;
  }

  /** What is under this point of the window.
   * @param {Point} pixel @returns {Point} */
  under([left, top]) {
    const box = this.screen.getBoundingClientRect();
    const [across, down] = [left - box.left - box.width / 2, top - box.top - box.height / 2];
    return [this.view.x + this.units(across), this.view.y - this.up * this.units(down)];
  }

  /** @param {Partial<View>} changes */
  set(changes) {
    this.view = { ...this.view, ...changes };
    this.moved(this.view);
  }

  /** Zooms by the factor, and brings the point under the pixel.
   * @param {Point} point @param {Point} pixel */
  pin(point, pixel, factor = 1) {
    this.view = { ...this.view, scale: limited(this.view.scale * factor) };
    const [x, y] = this.under(pixel);
    this.set({ x: this.view.x + point[0] - x, y: this.view.y + point[1] - y });
  }

  /** @param {number} factor */
  zoom(factor) {
    this.set({ scale: limited(this.view.scale * factor) });
  }

  /** `below` is more pixels to leave clear at the bottom.
   * @param {Bounds} bounds @param {number} margin */
  fit(bounds, margin, below = 0) {
    const across = (this.screen.clientWidth - 2 * margin) / (bounds[2] - bounds[0]);
    const up = (this.screen.clientHeight - 2 * margin - below) / (bounds[3] - bounds[1]);
    const [[x, y], scale] = [middle(bounds), limited(Math.min(across, up))];
    this.set({ x, y: y - (this.up * below) / 2 / scale, scale });
  }

  /** @param {Point} point */
  reveal([x, y]) {
    const [west, south, east, north] = this.bounds;
    if (x < west || x > east || y < south || y > north) this.set({ x, y });
  }
}

/** @param {number} scale */
const limited = (scale) => Math.min(2000, Math.max(0.01, scale));

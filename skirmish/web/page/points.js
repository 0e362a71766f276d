// Arithmetic on points.

export const MILLIMETRES = 25.4;

/** @type {(a: Point, b: Point) => Point} */
export const plus = (a, b) => [a[0] + b[0], a[1] + b[1]];

/** @type {(a: Point, b: Point) => Point} */
export const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];

/** @type {(a: Point, factor: number) => Point} */
export const times = (a, factor) => [a[0] * factor, a[1] * factor];

/** @type {(a: Point, b: Point) => Point} */
export const between = (a, b) => times(plus(a, b), 0.5);

/** @type {(a: Point, b: Point) => number} */
export const apart = (a, b) => Math.hypot(...minus(a, b));

/** @type {(from: Point, to: Point) => number} */
export const bearing = (from, to) => (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI;

/** @type {(degrees: number) => number} */
export const wrapped = (degrees) => rounded(((degrees % 360) + 360) % 360);

/** @type {(offset: Point, degrees: number) => Point} */
export function turned([x, y], degrees) {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  return [x * cos - y * sin, x * sin + y * cos];
}

/** From a convex outline that runs counter-clockwise, or from one point. It is less than none inside.
 * @type {(corners: Point[], at: Point) => number} */
export function signedDistance(corners, at) {
  const sides = corners.map((start, index) => {
    const end = corners[(index + 1) % corners.length];
    const [along, inward] = turned(minus(at, start), -bearing(start, end));
    return { inward, gap: Math.hypot(Math.max(-along, 0, along - apart(start, end)), inward) };
  });
  const gap = Math.min(...sides.map((side) => side.gap));
  return corners.length > 2 && sides.every((side) => side.inward > 0) ? -gap : gap;
}

/** @type {(value: number, places?: number) => number} */
export const rounded = (value, places = 3) => Number(value.toFixed(places)) + 0;

/** @type {(at: Point, places?: number) => Point} */
export const neat = (at, places = 2) => [rounded(at[0], places), rounded(at[1], places)];

/** @type {(bounds: Bounds) => Point} */
export const middle = ([west, south, east, north]) => between([west, south], [east, north]);

/** As the data of an SVG path.
 * @type {(at: Point, radius: number) => string} */
export const disc = ([x, y], r) => `M${x - r} ${y}a${r} ${r} 0 0 0 ${2 * r} 0a${r} ${r} 0 0 0 ${-2 * r} 0Z`;

/** @type {Record<string, Point | undefined>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** The palette and the shapes that both decks are drawn with. A card is 100 wide and 160 high. */

import type { ComponentChild } from "preact";

export type Drawing = ComponentChild;

export const INK = "#2e211b";
export const PAPER = "#fdf8ea";
export const WHITE = "#fffefa";
export const RED = "#c62f2a";
export const GOLD = "#f2b72e";
export const PALE_GOLD = "#fbe08a";
export const OCHRE = "#b9770e";
export const GREEN = "#2f8049";
export const LEAF = "#7db356";
export const BLUE = "#2359a0";
export const STEEL = "#a9cdea";
export const BROWN = "#86502a";
export const SKIN = "#f9d6b4";

/** A filled path with an outline of ink. */
export const shape = (fill: string, d: string): Drawing => <path fill={fill} d={d} />;

/** A filled path without an outline. */
export const patch = (fill: string, d: string): Drawing => <path fill={fill} stroke="none" d={d} />;

export const line = (d: string, colour = INK, width = 0.7): Drawing => (
  <path fill="none" stroke={colour} stroke-width={width} d={d} />
);

/** A thick line with an outline of ink, such as an arm or a ribbon. */
export const band = (d: string, colour: string, width: number): Drawing => [
  line(d, INK, width + 1.8),
  line(d, colour, width),
];

/** Round dots along a path. */
export const beads = (d: string, colour: string, size: number, spacing: number): Drawing => (
  <path fill="none" stroke={colour} stroke-width={size} stroke-dasharray={`0 ${spacing}`} d={d} />
);

/** The path of a circle. */
export const circle = (x: number, y: number, r: number): string =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

/** The path of a star around the origin. */
export function star(points: number, outer: number, inner: number): string {
  const corners = Array.from({ length: 2 * points }, (_, i) => {
    const [radius, angle] = [i % 2 ? inner : outer, (i * Math.PI) / points];
    return `${(radius * Math.sin(angle)).toFixed(1)} ${(-radius * Math.cos(angle)).toFixed(1)}`;
  });
  return `M${corners.join(" ")}z`;
}

/** Moves, scales and turns a drawing. Outlines are scaled less than it is, so that they stay visible. */
export const place = (drawing: Drawing, x: number, y: number, scale = 1, degrees = 0): Drawing => (
  <g transform={`translate(${x} ${y})rotate(${degrees})scale(${scale})`} stroke-width={0.9 / scale ** 0.7}>
    {drawing}
  </g>
);

/** A drawing and its mirror image in the line x = 0. */
export const mirrored = (drawing: Drawing): Drawing => [drawing, <g transform="scale(-1 1)">{drawing}</g>];

/** A drawing and a copy that is upside down on the card. */
export const bothWays = (drawing: Drawing): Drawing => [drawing, place(drawing, 100, 160, 1, 180)];

/** Copies of a drawing, turned evenly around the origin. */
export const around = (count: number, drawing: Drawing): Drawing =>
  Array.from({ length: count }, (_, i) => place(drawing, 0, 0, 1, (360 * i) / count));

/** Where a suit sign goes: x, y and, optionally, degrees. */
export type Spot = readonly [number, number, number?];

export const pips = (sign: Drawing, scale: number, ...spots: Spot[]): Drawing =>
  spots.map(([x, y, degrees]) => place(sign, x, y, scale, degrees));

export const grid = (xs: number[], ys: number[]): Spot[] => ys.flatMap((y) => xs.map((x): Spot => [x, y]));

/** The backs of the cards. */

import { around, beads, circle, type Drawing, GOLD, grid, line, PALE_GOLD, patch, place, star } from "./drawing";

const range = (from: number, step: number, count: number): number[] =>
  Array.from({ length: count }, (_, i) => from + i * step);
const SPOTS = [...grid(range(20, 15, 5), range(20, 15, 9)), ...grid(range(27.5, 15, 4), range(27.5, 15, 8))];

/** `motif` is a relative path that is repeated over the ground. */
const back = (ground: string, pattern: string, motif: string, emblem: Drawing): Drawing => [
  patch(ground, "M10 6H90q4 0 4 4V150q0 4-4 4H10q-4 0-4-4V10q0-4 4-4z"),
  patch(pattern, SPOTS.map(([x, y]) => `M${x} ${y}${motif}`).join("")),
  line("M11 11H89V149H11z", PALE_GOLD, 1.1),
  place(
    [
      patch(ground, circle(0, 0, 27)),
      line(circle(0, 0, 25), PALE_GOLD, 1.2),
      beads(circle(0, 0, 21.5), GOLD, 1.8, 4.22),
      emblem,
    ],
    50,
    80,
  ),
];

export const italianBack = back("#8f1f24", "#c4553f", "m0-6q1 5 6 6-5 1-6 6-1-5-6-6 5-1 6-6z", [
  around(8, patch(GOLD, "M0-4C-6-9-3-14 0-18 3-14 6-9 0-4z")),
  patch(PALE_GOLD, circle(0, 0, 3)),
]);

export const frenchBack = back("#1c3c78", "#4670b4", "m0-6 6 6-6 6-6-6z", [
  place(patch(GOLD, star(4, 14, 5)), 0, 0, 1, 45),
  patch(PALE_GOLD, star(4, 19, 4.5)),
]);

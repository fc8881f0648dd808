/** The Italian suit signs, centred on the origin. A coin is 40 wide, a cup 44 high, a sword or baton 100 long. */

import {
  around,
  BLUE,
  band,
  beads,
  circle,
  type Drawing,
  GOLD,
  GREEN,
  LEAF,
  line,
  mirrored,
  OCHRE,
  PALE_GOLD,
  patch,
  place,
  RED,
  STEEL,
  shape,
  star,
  WHITE,
} from "./drawing";

export const coin: Drawing = [
  shape(GOLD, circle(0, 0, 20)),
  beads(circle(0, 0, 17), OCHRE, 2.2, 4.45),
  shape(PALE_GOLD, circle(0, 0, 14)),
  place(patch(OCHRE, star(8, 12.5, 6)), 0, 0, 1, 22.5),
  patch(RED, star(8, 13, 4.6)),
  shape(GOLD, circle(0, 0, 4)),
];

export const cup: Drawing = [
  shape(GOLD, "M-2.5 3C-2 13-4 16-11 19V22H11V19C4 16 2 13 2.5 3z"),
  shape(RED, "M-11 19H11l1 3H-12z"),
  shape(GREEN, "M-5.5 10c0-3.5 11-3.5 11 0s-11 3.5-11 0z"),
  shape(RED, "M-15-17C-15-3-10 4 0 5 10 4 15-3 15-17z"),
  shape(GOLD, "M-13-5C-10.5 2-6 4.5 0 5 6 4.5 10.5 2 13-5Q10-8.5 7-3.5 3.5-8.5 0-3-3.5-8.5-7-3.5-10-8.5-13-5z"),
  line("M-7-3.5-4 3.5M0-3V4.5M7-3.5 4 3.5", OCHRE, 0.9),
  beads("M-10-11Q0-8.5 10.5-11", WHITE, 2, 5.03),
  shape(GOLD, "M-16.5-19v3Q0-11 16.5-16v-3z"),
  shape(PALE_GOLD, "M-16.5-19c0-4 33-4 33 0s-33 4-33 0z"),
  patch("#7d1a22", "M-12.5-18.8c0-2.2 25-2.2 25 0s-25 2.2-25 0z"),
];

export const sword: Drawing = [
  shape(STEEL, "M0-51C5-44 7-38 6.5-28L5 22H-5L-6.5-28C-7-38-5-44 0-51z"),
  patch(BLUE, "M0-49.5C4.5-43 6.4-38 5.9-28L4.4 22H0z"),
  shape(RED, "M-3 25H3l.8 9L3 43H-3l-.8-9z"),
  line("M-3 31l6-2M-3 35.5l6-2M-3 40l6-2", GOLD, 1.1),
  shape(GOLD, "M0 17Q6 24 13 19L15 22Q8 29 0 26-8 29-15 22L-13 19Q-6 24 0 17z"),
  mirrored(shape(GOLD, circle(14, 19.5, 2.8))),
  shape(GOLD, circle(0, 46, 4.6)),
  patch(RED, circle(0, 22.5, 1.8)),
];

export const leaf = (colour: string): Drawing => [shape(colour, "M0 0C-6-5-5-12 0-18 5-12 6-5 0 0z"), line("M0-1V-13")];

export const baton = (colour: string): Drawing => [
  place(leaf(GREEN), 5, -2, 1.1, 34),
  place(leaf(GREEN), -3, 20, 1.05, -36),
  shape(
    colour,
    "M-3.5 48C-3 36-5 26-4.5 14-5 4-6.5-6-7-15L-12-22-9-26-8-24C-11-38-10-50 0-50S11-41 9.5-33L13-35 14.5-30 8.5-24C7-10 5 6 4.5 20L8 18 9 22 4 27C3.5 34 3.5 42 4 48Q0 51-3.5 48z",
  ),
  patch("#0003", "M4-49C10-46 10-40 9-32L8-24C6.5-10 4.5 6 4 20L3.5 48 1 49C1 20 6-22 4-49z"),
  line("M-4-43q-2 7-.5 13M-2.5-16-1.5-4M-1 8v10", PALE_GOLD, 1.2),
  line("M1-27c-4 0-3 7 0 7s3-5 .5-5"),
  shape(GREEN, "M-4.5 32h9v9h-9z"),
];

export const flower: Drawing = [
  around(5, shape(RED, "M0 0C-5-4-3-7.5 0-7.5S5-4 0 0z")),
  shape(GOLD, circle(0, 0, 2.2)),
];

/** A flower between two leaves, 44 wide, for the spaces between signs. */
export const sprig: Drawing = [mirrored(place(leaf(LEAF), 5, 0, 0.95, 90)), flower];

export const bow: Drawing = [
  mirrored([band("M0 0C8 6 8 14 18 15", RED, 2.6), shape(RED, "M0 0C8-12 20-8 18-1S6 4 0 0z")]),
  shape(GOLD, circle(0, 0, 3.5)),
];

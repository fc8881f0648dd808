/** Faces and headwear for the court cards. The origin is the middle of the face, which is 15 wide. */

import {
  band,
  beads,
  circle,
  type Drawing,
  GOLD,
  INK,
  line,
  mirrored,
  patch,
  RED,
  SKIN,
  STEEL,
  shape,
  WHITE,
} from "./drawing";

export const HAIR = { fair: "#e0a030", brown: "#7a4522", black: "#3d3230", grey: "#e4e0d8", red: "#b5541f" };

const face: Drawing = [
  shape(SKIN, "M-3.2 7v6q3.2 3 6.4 0V7z"),
  shape(SKIN, "M-7-5C-7-11 7.2-11 7.2-5L7.3 1C7.3 6.5 4 10 .6 10-3.5 10-7 6.5-7 1z"),
  patch("#f2a58c", circle(-3.7, 3.2, 1.9) + circle(5, 3.2, 1.5)),
  patch(INK, circle(-2.1, -0.6, 0.95) + circle(4.3, -0.6, 0.95)),
  line("M-4.4-.7q2-1.6 3.7-.3M2.7-1q1.6-1.3 3.2.2M-4.6-3q2-1.4 4-.5M5.9-3.1Q3.5-4.4 1.6-3L2.5 3 .7 3.5", INK, 0.5),
];
const lips = patch(RED, "M-1.4 5.8q1.5-.8 2.4-.2 1-.6 2.2.1Q1 8.5-1.4 5.8z");
const bob = "M-8-8C-12-2-10 3-12 7-12 11-6 12-4 9H5C7 12 12 11 12 7 10 3 12-2 8-8z";
const fringe = "M-8 1C-10-13 10-13 8 0 7-3 6-5 4-6.3 0-4.5-3-5.5-5-5-6.5-3-7-1-8 1z";

export const youth = (hair: string): Drawing => [shape(hair, bob), face, lips, shape(hair, fringe)];

export const elder = (hair: string): Drawing => [
  youth(hair),
  shape(hair, "M-7.2 1C-9 10-4 16 1 19 5 16 9 10 7.5 1 6.5 5 4.5 6 4 8H-2C-3 6-6 6-7.2 1z"),
  shape(hair, "M1.2 4C-2 3-3 6-6 6-4 8.5 0 7 1.2 5.3 2.5 7 6 8.5 7.5 6 5 6 4 3 1.2 4z"),
  line("M-3 10q0 3 2 5M1 10.5v5M4.6 10q0 2.5-1.5 5", INK, 0.4),
];

export const lady = (hair: string): Drawing => [
  shape(hair, "M-8-8C-13-2-9 3-12 8-15 13-11 18-6 17H6C11 18 15 13 12 8 9 3 13-2 8-8z"),
  line("M-9.3 2c0 5-3.5 7-1.5 12M9.5 2c0 5 3.5 7 1.5 12", INK, 0.4),
  face,
  lips,
  shape(hair, "M-8 2C-11-13 11-13 8.2 2 7.5-3 4-4.5 1-7.5-2-4.5-7-3.5-8 2z"),
  beads("M-7.3 5.5H8", WHITE, 2, 15),
];

export const crown = (lining: string): Drawing => [
  shape(lining, "M-8-9C-10-20 10-20 8-9z"),
  shape(GOLD, "M-8.5-7-12-17.5-5.5-12.5 0-20 5.5-12.5 12-17.5 8.5-7z"),
  shape(GOLD, circle(-12, -18, 1.4) + circle(0, -20.5, 1.6) + circle(12, -18, 1.4)),
  shape(GOLD, "M-9.3-9.5Q0-11.5 9.3-9.5L8.7-5.5Q0-7.5-8.7-5.5z"),
  beads("M-6-8Q0-9 6.5-8", RED, 1.9, 4),
];

export const tiara = (jewel: string): Drawing => [
  shape(GOLD, "M-8-6.5-10.5-14Q-6-10.5-5-16-2-11.5 0-18 2-11.5 5-16 6-10.5 10.5-14L8-6.5Q0-10-8-6.5z"),
  mirrored(shape(WHITE, circle(10.5, -14.5, 1.2) + circle(5, -16.5, 1.2))),
  shape(WHITE, circle(0, -18.5, 1.4)),
  patch(jewel, "M0-13.5l1.7 2.2L0-9.1-1.7-11.3z"),
];

const feather = (colour: string): Drawing => [
  shape(colour, "M2-11C1-22-10-24-17-16-13-17-13-15-10-16-9-13-7-15-5-13-3-11-1-12 2-11z"),
  line("M1-12C-2-18-8-20-14-17.5", INK, 0.4),
];

export const cap = (colour: string, plume: string): Drawing => [
  feather(plume),
  shape(colour, "M-9-6C-16-10-8-15 2-15.5 13-16 16-9 9-6z"),
  band("M-8.3-6.3Q0-8.8 8.3-6.3", GOLD, 1.8),
];

export const hat = (colour: string, plume: string): Drawing => [
  feather(plume),
  shape(colour, "M-7.5-7C-8-19 7-19 7.5-7z"),
  line("M-6.3-10.3Q0-12 6.3-10.3", GOLD, 1.8),
  shape(colour, "M-14-4C-9-10 8-11 15-8 10-3.5 0-8-14-4z"),
];

export const helmet = (_colour: string, plume: string): Drawing => [
  feather(plume),
  shape(STEEL, "M-9-5C-10-18 9.5-18 9-5z"),
  line("M1-14.5Q3.5-11 3-7"),
  shape(GOLD, "M-12-3Q-8-8 0-8T12.5-6Q9-3.5 3-5.3-4-6-12-3z"),
];

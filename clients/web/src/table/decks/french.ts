/** The French deck. Its corners give each card's value, and also the letter of an ace or a court card. */

import type { Suit } from "../cards";
import {
  BLUE,
  band,
  beads,
  bothWays,
  circle,
  type Drawing,
  GOLD,
  GREEN,
  grid,
  INK,
  LEAF,
  line,
  mirrored,
  PALE_GOLD,
  patch,
  pips,
  place,
  RED,
  SKIN,
  type Spot,
  shape,
  star,
  WHITE,
} from "./drawing";
import { cap, crown, elder, HAIR, hat, lady, tiara, youth } from "./heads";
import { flower, leaf, sword } from "./italian-signs";
import { glyph, largeValue } from "./lettering";

const BLACK = "#1d1d26";
const SUITS = [
  {
    outline: "M0-13Q4.5-6 10.5 0 4.5 6 0 13-4.5 6-10.5 0-4.5-6 0-13z",
    colour: RED,
    coat: RED,
    trim: BLUE,
    hair: HAIR.fair,
    kingsHair: HAIR.red,
    headwear: cap,
  },
  {
    outline: "M0 12C-3 6-11.5 1-11.5-5.5-11.5-13-2-13.5 0-6 2-13.5 11.5-13 11.5-5.5 11.5 1 3 6 0 12z",
    colour: RED,
    coat: RED,
    trim: GREEN,
    hair: HAIR.brown,
    kingsHair: HAIR.grey,
    headwear: hat,
  },
  {
    outline: "M0-13C3-7 11-3 11 3 11 9 3.5 10 1 5Q1.5 10 4.5 12.5H-4.5Q-1.5 10-1 5C-3.5 10-11 9-11 3-11-3-3-7 0-13z",
    colour: BLACK,
    coat: BLUE,
    trim: RED,
    hair: HAIR.black,
    kingsHair: HAIR.grey,
    headwear: cap,
  },
  {
    outline: "M-2.7-2A5.6 5.6 0 1 1 2.7-2 5.6 5.6 0 1 1 1 4Q1.5 10 4.5 12.5H-4.5Q-1.5 10-1 4A5.6 5.6 0 1 1-2.7-2z",
    colour: BLACK,
    coat: GREEN,
    trim: RED,
    hair: HAIR.red,
    kingsHair: HAIR.brown,
    headwear: hat,
  },
] as const;
type Style = (typeof SUITS)[number];

const corners = grid([30, 70], [47, 113]);
const six = grid([30, 70], [46, 80, 114]);
const LAYOUTS: Spot[][] = [
  grid([50], [44, 116]),
  grid([50], [38, 80, 122]),
  corners,
  [...corners, [50, 80]],
  six,
  [...grid([33, 67], [47, 113]), ...grid([21, 50, 79], [80])],
];

/** The shoulders of a court figure, around the line x = 0 and down to the middle of the card. */
const robe = ({ coat, trim }: Style): Drawing => [
  shape(coat, "M-9 53C-22 55-33 62-35 80H35C33 62 22 55 9 53z"),
  mirrored([
    shape(trim, "M21 57.5C29 62 34 69 35 80H25Q25 67 21 57.5z"),
    beads("M26 64Q30 70 30.3 79", PALE_GOLD, 2, 4.5),
    line("M21 58Q25 67 25 79.5", GOLD, 1.6),
  ]),
];
const hand = shape(SKIN, "M75.5 67q4.5-3.5 9-.5v6.5q-4.5 3-9-.5z");

const jack = (suit: Style): Drawing => [
  place(
    [robe(suit), shape(GOLD, "M-11 55H11L13 80H-13z"), line("M-10 64 0 69 10 64M-11 70 0 75 11 70", suit.trim, 2.2)],
    50,
    0,
  ),
  band("M80 78V36", GOLD, 1.6),
  shape("#c9dcec", "M80 28l2.5 8v3q4 0 7-3.5 3 7 0 14-3-3.5-7-3.5H77.5L72 42.5 77.5 39V36z"),
  hand,
  place(youth(suit.hair), 50, 38, 1.45),
  shape(WHITE, "M40 52Q50 58 60 52L64 58 57 58.5 55 63 50 59.5 45 63 43 58.5 36 58z"),
  place(suit.headwear(suit.coat, GOLD), 50, 38, 1.45),
];

const queen = (suit: Style): Drawing => [
  shape(WHITE, "M50 66 27 56Q24 48 29 40L50 50 71 40Q76 48 73 56z"),
  place(
    [robe(suit), shape(GOLD, "M-14 60H14L8 80H-8z"), line("M-7 69 6 74-5 79M7 69-6 74 5 79", suit.trim, 1.1)],
    50,
    0,
  ),
  place([lady(suit.hair), tiara(suit.coat)], 50, 37, 1.4),
  shape(SKIN, "M45.5 52Q45 57 37 59 40 67 50 67T63 59Q55 57 54.5 52 50 54 45.5 52z"),
  beads("M43.5 58Q50 66 57 57.5", suit.coat, 2, 2.5),
  line("M80 70Q79 58 82 46", GREEN, 1.5),
  pips(leaf(LEAF), 0.6, [80, 62, 45]),
  place(flower, 82, 44, 1.05),
  hand,
];

const king = (suit: Style): Drawing => [
  place(
    [
      robe(suit),
      shape(GOLD, "M-10 58H10V80H-10z"),
      mirrored([shape(WHITE, "M8 52 19 56Q17 68 13 80H5Q10 66 8 52z"), beads("M14 59Q13 68 9.5 78", INK, 1.8, 5.5)]),
    ],
    50,
    0,
  ),
  place(sword, 80, 55, 0.48),
  place(hand, 0, 2),
  place([elder(suit.kingsHair), crown(suit.coat)], 50, 39, 1.45),
];

function picture(value: number, suit: Style, sign: Drawing): Drawing {
  const court = [jack, queen, king][value - 8];
  if (court) {
    return [
      bothWays(court(suit)),
      band("M16 80H84", GOLD, 3.6),
      beads("M18 80H84", suit.trim, 2, 5.33),
      place([shape(WHITE, circle(0, 0, 9)), place(sign, 0, 0, 0.52)], 50, 80),
    ];
  }
  const spots = LAYOUTS[value - 2];
  if (spots)
    return pips(
      sign,
      value < 4 ? 1.4 : value < 6 ? 1.2 : 1.08,
      ...spots.map(([x, y]): Spot => [x, y, y > 100 ? 180 : 0]),
    );
  return place([patch("#f8ecc8", star(24, 42, 36)), line(circle(0, 0, 33), GOLD, 1), place(sign, 0, 0, 2.05)], 50, 80);
}

export function frenchFace(value: number, suitIndex: Suit): Drawing {
  const suit = SUITS[suitIndex];
  const sign = patch(suit.colour, suit.outline);
  const letter = { 1: "A", 8: "J", 9: "Q", 10: "K" }[value];
  return [
    picture(value, suit, sign),
    glyph(value, suit.colour, 14, 17),
    (value < 4 || value > 7) && bothWays(place(sign, 13.5, 39, 0.62)),
    letter && glyph(letter, suit.colour, 86, 15, 0.75),
    glyph(letter ?? value, suit.colour, 86.5, 144, 0.85),
  ];
}

export function frenchSmallFace(value: number, suitIndex: Suit): Drawing {
  const { colour, outline } = SUITS[suitIndex];
  return [largeValue(value, colour), place(patch(colour, outline), 50, 117, 2.6)];
}

/** The Italian deck: coins, cups, swords and batons. */

import type { Suit } from "../cards";
import {
  around,
  BLUE,
  band,
  circle,
  type Drawing,
  GOLD,
  GREEN,
  grid,
  LEAF,
  line,
  mirrored,
  PALE_GOLD,
  patch,
  pips,
  place,
  RED,
  type Spot,
  shape,
  star,
  WHITE,
} from "./drawing";
import { cap, HAIR, hat, helmet } from "./heads";
import { type Costume, cavallo, fante, re } from "./italian-courts";
import { baton, bow, coin, cup, flower, leaf, sprig, sword } from "./italian-signs";
import { glyph, largeValue } from "./lettering";

const WOOD = "#b9793a";
const REDWOOD = "#8a4326";

const wreath = mirrored([
  band("M0 0C14 0 26-6 31-20", GREEN, 0.6),
  pips(
    leaf(LEAF),
    0.7,
    [7, -0.5, 45],
    [9, -1, 115],
    [18, -4, 25],
    [19, -4, 95],
    [26, -11, 0],
    [26, -11, 70],
    [31, -19, 20],
  ),
]);
const rays = (radius: number): Drawing => place(patch(PALE_GOLD, star(20, radius, radius * 0.72)), 50, 80);

/** The cards from two to seven of coins or cups. */
const roundPips = (sign: Drawing): Drawing[] => [
  [pips(sign, 1.12, [50, 47], [50, 113]), place(sprig, 50, 80, 0.8)],
  pips(sign, 0.95, [50, 50], [29, 103], [71, 103]),
  [pips(sign, 0.88, ...grid([29, 71], [52, 108])), place(flower, 50, 80, 0.8)],
  pips(sign, 0.76, ...grid([27, 73], [48, 112]), [50, 80]),
  pips(sign, 0.72, ...grid([31, 69], [46, 80, 114])),
  pips(sign, 0.65, ...grid([34, 66], [49, 111]), ...grid([22, 50, 78], [80])),
];

/** The cards from two to seven of swords or batons. */
function longPips(sign: Drawing, other: Drawing): Drawing[] {
  const rows = (xs: number[], y: number): Spot[] =>
    xs.flatMap((x): Spot[] => [
      [x, 80 - y],
      [100 - x, 80 + y, 180],
    ]);
  return [
    [pips(sign, 1.15, [50, 80, 20]), pips(other, 1.15, [50, 80, -20]), place(bow, 50, 82, 0.8)],
    [pips(sign, 1.08, [50, 80, 27], [50, 80, -27]), pips(other, 1.25, [50, 80]), place(bow, 50, 82, 0.8)],
    [pips(sign, 0.62, ...rows([36, 64], 36)), place(flower, 50, 80, 0.7)],
    [pips(sign, 0.57, ...rows([31, 69], 33)), pips(other, 0.75, [50, 80])],
    [pips(sign, 0.56, ...rows([30, 70], 31)), pips(other, 0.56, ...rows([50], 36))],
    [pips(sign, 0.52, ...rows([31, 69], 39)), pips(other, 0.52, ...rows([50], 43)), pips(sign, 0.7, [50, 80, 90])],
  ];
}

const courts = (costume: Costume): Drawing[] => [fante(costume), cavallo(costume), re(costume)];

const coins: Drawing[] = [
  [rays(43), place(wreath, 50, 134, 0.9), place(sprig, 54, 25, 0.9), place(coin, 50, 80, 1.65)],
  ...roundPips(coin).map((drawing, i) =>
    i === 5 ? [rays(44), drawing, pips(sprig, 0.7, [50, 21], [50, 139])] : drawing,
  ),
  ...courts({
    coat: GOLD,
    cloak: RED,
    hair: HAIR.brown,
    kingsHair: HAIR.brown,
    horse: WHITE,
    mane: GOLD,
    headwear: cap,
    held: place(coin, 0, -16, 0.72),
  }),
];

const cups: Drawing[] = [
  [
    place(wreath, 50, 136, 0.9),
    place(mirrored(band("M24-24C46-36 44-4 26 0 18 2 18 10 25 10", GOLD, 2.6)), 50, 78),
    place([shape(GOLD, "M-24 0C-20-14-6-12-3-21H3C6-12 20-14 24 0z"), shape(RED, circle(0, -24, 4.5))], 50, 47),
    place(cup, 50, 83, 1.95),
  ],
  ...roundPips(cup),
  ...courts({
    coat: RED,
    cloak: BLUE,
    hair: HAIR.fair,
    kingsHair: HAIR.grey,
    horse: "#c98d55",
    mane: HAIR.black,
    headwear: hat,
    held: place(cup, 0, -9, 0.8),
  }),
];

const swords: Drawing[] = [
  [
    place(wreath, 50, 100, 1.05),
    band("M30 48C20 62 78 52 72 68", RED, 4),
    place(sword, 50, 80, 1.38),
    band("M72 68C66 80 30 72 30 86", RED, 4),
  ],
  ...longPips(sword, sword),
  ...courts({
    coat: BLUE,
    cloak: RED,
    hair: HAIR.black,
    kingsHair: HAIR.black,
    horse: "#c9ced6",
    mane: WHITE,
    headwear: helmet,
    held: place(sword, 0, -21, 0.62),
  }),
];

const batons: Drawing[] = [
  [
    place(around(6, place(leaf(LEAF), 0, -12, 1.5)), 52, 68),
    place(baton(WOOD), 50, 80, 1.4, 8),
    place(bow, 47, 104, 1.1, 8),
  ],
  ...longPips(baton(WOOD), baton(REDWOOD)),
  ...courts({
    coat: GREEN,
    cloak: RED,
    hair: HAIR.red,
    kingsHair: HAIR.red,
    horse: "#8f5a36",
    mane: PALE_GOLD,
    headwear: cap,
    held: place(baton(WOOD), 1, -22, 0.6, 3),
  }),
];

const SUITS = [
  { cards: coins, colour: "#9a5b00", sign: place(coin, 0, 0, 1.6) },
  { cards: cups, colour: RED, sign: place(cup, 0, 0, 1.6) },
  { cards: swords, colour: BLUE, sign: place(sword, 0, 0, 0.92, 48) },
  { cards: batons, colour: "#226b3a", sign: place(baton(WOOD), 0, 0, 0.88, 48) },
] as const;

/** A border that leaves two corners open for the value. */
const FRAME = "M27 6H90q4 0 4 4V132M76 154H10q-4 0-4-4V33";

export function italianFace(value: number, suit: Suit): Drawing {
  const { cards, colour, sign } = SUITS[suit];
  return [
    value < 8 && line(FRAME, "#dcc48c", 0.9),
    cards[value - 1],
    glyph(value, colour, 14, 17),
    value > 7 ? place(sign, 14, 40, 0.25) : glyph(value, colour, 87, 145, 0.8),
  ];
}

export function italianSmallFace(value: number, suit: Suit): Drawing {
  const { colour, sign } = SUITS[suit];
  return [largeValue(value, colour), place(sign, 50, 117)];
}

/** The fante, cavallo and re, at full length, each holding the sign of the suit. */

import {
  BROWN,
  band,
  beads,
  circle,
  type Drawing,
  GOLD,
  INK,
  LEAF,
  line,
  PALE_GOLD,
  patch,
  place,
  SKIN,
  shape,
  WHITE,
} from "./drawing";
import { crown, elder, youth } from "./heads";

export interface Costume {
  coat: string;
  cloak: string;
  hair: string;
  kingsHair: string;
  horse: string;
  mane: string;
  headwear: (colour: string, plume: string) => Drawing;
  /** The sign of the suit, with the origin where the hand holds it. */
  held: Drawing;
}

const ground: Drawing = [
  patch("#cfdfa4", "M8 150C20 135 80 135 92 150 70 155 30 155 8 150z"),
  line("M16 148l-1.5-4M18 148v-5M20 148l1.5-4M84 150l-1-3.5M86 150l1-4", LEAF, 1),
];
const hand = (x: number, y: number): Drawing =>
  place([shape(SKIN, "M-3.5-2q3.5-3 7-.5v5q-3.5 2.5-7-.5z"), line("M.5-.8h3M.5 1.2h3", INK, 0.4)], x, y);
const holding = (held: Drawing, x: number, y: number): Drawing => [place(held, x, y), hand(x, y)];
const puff = (colour: string, x: number, y: number, scale = 1): Drawing =>
  place(
    [shape(colour, circle(0, 0, 6.3)), line("M-3-3.5q-1.5 3.5 0 7M0-4.5v9M3-3.5q1.5 3.5 0 7", PALE_GOLD, 1.1)],
    x,
    y,
    scale,
  );
const collar = shape(WHITE, "M-7-2Q0 2 7-2L9 2 5 2.5 3.5 5.5 0 3.5-3.5 5.5-5 2.5-9 2z");

export const fante = ({ coat, cloak, hair, headwear, held }: Costume): Drawing => [
  ground,
  shape(cloak, "M36 54C23 68 18 94 18 114Q26 110 32 115 48 108 66 112L60 54z"),
  patch("#0003", "M33 78C27 90 25 102 25 112L32 114Q48 108 65 111L62 78z"),
  shape(WHITE, "M36 100C35 109 37 116 37.5 121 35.5 128 37 134 38 141H43C44 134 45.5 128 44.5 121L48 100z"),
  shape(coat, "M49 100C50 109 53 116 54 121 53 128 55.5 135 56.5 141H61.5C62 134 62.5 127 60.5 120L60.5 100z"),
  shape(BROWN, "M36.5 131H44.5L43.5 142 44 147H29Q29 144 37.5 141zM54 131H62L62 141Q70.5 144 70.5 147H55.5L56 142z"),
  shape(GOLD, "M35.5 128H45.5L45 133H36zM53 128H63L62.7 133H53.7z"),
  shape(coat, "M37.5 80 30.5 103Q48 109 66 103L58.5 80z"),
  line("M41 84 37.5 102M48 84V104M55 84 58.5 102"),
  band("M31.5 102.5Q48 108 65 102.5", GOLD, 2.4),
  band("M34 62 25 74 34 81", coat, 6),
  band("M62 62 69 76 77 70", coat, 6),
  shape(coat, "M35 55Q48 49 61 55L58.5 81H37.5z"),
  shape(GOLD, "M42.5 53H53.5L51 81H45z"),
  beads("M48 61V79", INK, 1.6, 4.3),
  band("M38 81Q48 84 58 81", BROWN, 2.8),
  shape(PALE_GOLD, "M45.5 80h5v5h-5z"),
  puff(cloak, 34, 59),
  puff(cloak, 62, 59),
  hand(37, 81),
  place(youth(hair), 48, 37, 1.2),
  place(collar, 48, 53),
  place(headwear(cloak, coat), 48, 37, 1.2),
  holding(held, 79, 68),
];

export const cavallo = ({ coat, cloak, hair, horse, mane, headwear, held }: Costume): Drawing => {
  const farLegs =
    "M31 98 15 105Q12 106.5 13.5 110L19 123 23.5 121 20 111.5 36 110zM61 108 66 126 60.5 141 65.5 142.5 72 126 74 108z";
  return [
    ground,
    shape(mane, "M81 90C93 84 96 99 93 110 91 118 92 125 94 131 84 127 86 112 85 102z"),
    shape(horse, farLegs),
    patch("#0002", farLegs),
    shape(mane, "M26 57C38 51 44 58 45 63 50 66 48 71 50 74 54 79 51 83 53 88L36 84z"),
    shape(
      horse,
      "M25 58C20 60 17.5 65 15 70L8.5 81C7.5 85 12 88.5 15.5 86L21 81.5Q26 81.5 27.5 77C29.5 84 25.5 90 25.5 98 25.5 104 29 109 32.5 112L34.5 127 34 131 35 143H40L39.2 131 40.2 127 42.5 114C50 117 60 116 66 112 68 118 72 122 76 126L75.5 143H80.5L82.5 124C80.5 119 82.5 114 84.5 108 89 98 86 87 74 86 66 86 56 89 47 86 43 76 41 60 29 58L27.5 51z",
    ),
    shape(INK, "M35 143h5l.7 4H33zM75.5 143h5l.6 4H73.5zM19 123l4.5-2 2.5 3.5-5 3zM60.5 141l5 1.5-.5 3.5h-7z"),
    shape(mane, "M27 58C21 55 16 61 16.5 66 20 62 24 63 27 58z"),
    shape(WHITE, circle(20.5, 68.5, 1.7)),
    patch(INK, circle(20.2, 68.5, 1.1) + circle(11.5, 82, 0.8)),
    line("M12 76 18.5 83M27.5 61 25.5 73 16.5 80", cloak, 1.7),
    band("M26.5 95Q35 102 46 97", cloak, 3),
    beads("M28.5 96.5Q35 101 46 97", GOLD, 1.9, 4),
    shape(cloak, "M44 86Q58 89 73 85.5L74 108Q59 113 44 108z"),
    line("M45.5 105.8Q59 110.5 72.5 105.8", GOLD, 2),
    shape(cloak, "M60 51C72 58 72 74 82 83Q72 89 62 85z"),
    band("M57 84 47 95 51 110", GOLD, 7),
    shape(BROWN, "M44.5 102 53 100 55 114 55.5 119H42Q42 116 47.5 114z"),
    band("M64 59 71 69 78 63", coat, 5.3),
    shape(coat, "M47 53Q57 48 66 53L64.5 75 68 88Q57 93 47 86L49.5 75z"),
    line("M62.5 54 51 73", GOLD, 2.8),
    band("M50 76H64", BROWN, 2.2),
    line("M18 82Q30 92 41 76", INK, 0.9),
    band("M48 59 46.5 70 42 74", coat, 5.3),
    puff(cloak, 47.5, 57, 0.85),
    puff(cloak, 65, 57, 0.85),
    hand(40, 75),
    place([youth(hair), place(collar, 0, 13.5, 0.8), headwear(cloak, coat)], 55, 36, 1.1),
    holding(held, 80, 62),
  ];
};

export const re = ({ coat, cloak, kingsHair, held }: Costume): Drawing => [
  ground,
  shape(cloak, "M33 55C20 76 18 116 13 143Q48 150 83 143C78 116 76 76 63 55z"),
  shape(BROWN, "M38 141h8v8H32q0-4 6-5zM51 141h8v3q6 1 6 5H51z"),
  shape(coat, "M39 56H57L64 141Q48 145 32 141z"),
  shape(GOLD, "M45 88H51L53 140H43z"),
  beads("M48 96V132", cloak, 3, 7),
  band("M34 139Q48 143 62 139", GOLD, 4),
  band("M40 87Q48 90 56 87", GOLD, 3),
  band("M38 62C35 90 32 120 29 142M58 62C61 90 64 120 67 142", WHITE, 5.5),
  beads("M37 72C35 92 32 120 29 142M59 72C61 92 64 120 67 142", INK, 1.8, 8.4),
  line("M24 106 20.5 138M72 106 75.5 138", "#0005"),
  band("M31 66 25 84 35 88", cloak, 8),
  band("M65 66 70 82 77 76", cloak, 8),
  shape(GOLD, "M33 83l4.5 1.5-3 9L30 92z"),
  hand(39, 89),
  shape(WHITE, "M39 51C30 53 26 60 25 68Q48 79 71 68C70 60 66 53 57 51z"),
  beads("M30 66Q48 75 67 66M34 58.5H63", INK, 1.8, 7.3),
  place([elder(kingsHair), crown(cloak)], 48, 38, 1.25),
  holding(held, 80, 72),
];

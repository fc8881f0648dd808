/** The numbers and letters in the corners. They are paths, so that they look the same with any fonts. */

import { type Drawing, line, place } from "./drawing";

const GLYPHS: Record<string, string> = {
  1: "M-4-5.5 1-9V9M-4 9H5.5",
  2: "M-5.2-5C-4.5-10.5 5.3-10.5 5.3-4.2 5.3 0-3 4-5.3 9H5.7",
  3: "M-5-6.5C-2-10.8 5-9.5 5-4.8 5-2 2.5-.7-.8-.7 3-.7 5.6 1 5.6 4.2 5.6 10-3 10.5-5.5 6.3",
  4: "M3 9V-9L-6.2 4H6.5",
  5: "M4.8-9H-3.6L-4.5-1C0-3.5 5.6-1.5 5.6 3.5 5.6 10-2.5 10.5-5.4 6.6",
  6: "M3.8-8.7C-3-10-5.5-4-5.5 3.3A5.6 5.7 0 1 0-5.5 3.2",
  7: "M-5.7-9H5.8C2-4-.8 2-1.5 9",
  8: "M0-.9C-6.3-1.5-6.3-9.2 0-9.2S6.3-1.5 0-.9C-7.5 0-7.5 9.2 0 9.2S7.5 0 0-.9",
  9: "M-3.8 8.7C3 10 5.5 4 5.5-3.3A5.6 5.7 0 1 0 5.5-3.2",
  10: "M-6.5-6.5-3.3-9V9M7.5-9C1.3-9 1.3 9 7.5 9S13.7-9 7.5-9",
  A: "M-6.5 9 0-9 6.5 9M-4.3 3.8H4.3",
  J: "M-.5-9H6M3.5-9V4C3.5 10.5-5 10.5-5.3 4.5",
  Q: "M0-9C-9-9-9 9 0 9S9-9 0-9M1 4 7 10.5",
  K: "M-5-9V9M5.5-9-5 2.5M-1-1.5 6 9",
};

/** A value that fills the upper half of a small card. Only the 10 is not centred on its origin. */
export const largeValue = (value: number, colour: string): Drawing =>
  place(line(GLYPHS[value] ?? "", colour, 3.2), value === 10 ? 42 : 50, 44, 2.9);

export const glyph = (text: string | number, colour: string, x: number, y: number, scale = 1): Drawing =>
  place(line(GLYPHS[text] ?? "", colour, 3.7), x, y, scale);

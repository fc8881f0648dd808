// Who won a match, and by how much.

import type { Match } from "../gen/scopa/v1/match_pb";
import { listed, translated } from "../language/language";
import { mySeat, sidesOf } from "../state/seats";
import { namesOn } from "./players";

/** Unset for a spectator, and when nobody won. */
export function myResult(match: Match): "won" | "lost" | undefined {
  const [mine, winner] = [mySeat(match), match.outcome?.winner];
  if (!mine || winner === undefined) return undefined;
  return winner === mine.side ? "won" : "lost";
}

/** "You won", or "Anna won". */
export function verdict(match: Match): string {
  const [result, winner] = [myResult(match), match.outcome?.winner];
  if (result) return t()[result];
  if (winner === undefined) return t().noWinner;
  const names = namesOn(match, [winner]);
  return t().winners(listed(names), names.length);
}

/** The sides, the player's own first. */
export function sidesInOrder(match: Match): number[] {
  const mine = mySeat(match)?.side;
  return sidesOf(match).sort((a, b) => Number(b === mine) - Number(a === mine));
}

/** "11–7", with the player's own side first. */
export function scoreLine(match: Match, totals: readonly number[]): string {
  return sidesInOrder(match)
    .map((side) => totals[side] ?? 0)
    .join("–");
}

const t = translated({
  en: {
    won: "You won",
    lost: "You lost",
    noWinner: "Nobody won",
    winners: (names: string, _count: number) => `${names} won`,
  },
  it: {
    won: "Hai vinto",
    lost: "Hai perso",
    noWinner: "Nessun vincitore",
    winners: (names, count) => `${count > 1 ? "Vincono" : "Vince"} ${names}`,
  },
  hu: { won: "Nyertél", lost: "Vesztettél", noWinner: "Nincs győztes", winners: (names) => `${names} nyert` },
});

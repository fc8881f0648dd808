// What to call players and sides.

import type { Match, Seat } from "../gen/scopa/v1/match_pb";
import { listed, translated } from "../language/language";
import { isOpen, mySeat, sidesOf } from "../state/seats";
import { isHouseBot } from "../state/server";

/** What the server calls a guest who gave no name. */
const MADE_UP_NAME = /^player-(\w{5})$/;

type Named = Pick<Seat, "player" | "displayName">;

/** "Medium" for the house bot `greedy`. */
export function botLevel(bot: string): string {
  const levels: Record<string, string> = t().levels;
  return levels[bot] ?? bot;
}

export function botName(bot: string): string {
  return t().bot(botLevel(bot));
}

function playerName({ player, displayName }: Named): string {
  if (isHouseBot(player)) return botName(player);
  return displayName || player.replace(MADE_UP_NAME, `${t().guest} $1`);
}

/** The name to send for one that was typed: the server knows "Guest k3x9a" as `player-k3x9a`. */
export function uniqueName(typed: string): string {
  return typed.trim().replace(new RegExp(`^${t().guest}\\s+(\\w{5})$`, "i"), "player-$1");
}

/** Display names are not unique, so the unique name is added where two of `everyone` would look the same. */
export function distinctName(one: Named, everyone: readonly Named[]): string {
  const name = playerName(one);
  const confusable = everyone.some((other) => other.player !== one.player && playerName(other) === name);
  return confusable && name !== one.player ? `${name} (${one.player})` : name;
}

/** The match as the table should show it, with each seat's `distinctName` as its display name. */
export function withSeatNames(match: Match): Match {
  return { ...match, seats: match.seats.map((seat) => ({ ...seat, displayName: distinctName(seat, match.seats) })) };
}

/** The players on some sides, each once. */
export function namesOn(match: Match, sides: readonly number[]): string[] {
  const seats = match.seats.filter((seat) => !isOpen(seat) && sides.includes(seat.side));
  return [...new Set(seats.map((seat) => distinctName(seat, match.seats)))];
}

/** "Against Bruno" for a player, and "Anna – Bruno" for a spectator. */
export function matchTitle(match: Match): string {
  const mine = mySeat(match);
  const sides = sidesOf(match).filter((side) => side !== mine?.side);
  if (!mine)
    return sides
      .map((side) => listed(namesOn(match, [side])))
      .filter(Boolean)
      .join(" – ");
  const opponents = namesOn(match, sides);
  return opponents.length > 0 ? t().against(listed(opponents)) : t().noOpponent;
}

const t = translated({
  en: {
    levels: { random: "Easy", greedy: "Medium", hard: "Hard", expert: "Expert" },
    bot: (level: string) => `${level} bot`,
    against: (names: string) => `Against ${names}`,
    noOpponent: "No opponent yet",
    guest: "Guest",
  },
  it: {
    levels: { random: "Facile", greedy: "Medio", hard: "Difficile", expert: "Esperto" },
    bot: (level) => `Bot ${level.toLowerCase()}`,
    against: (names) => `Contro ${names}`,
    noOpponent: "Ancora nessun avversario",
    guest: "Ospite",
  },
  hu: {
    levels: { random: "Kezdő", greedy: "Haladó", hard: "Erős", expert: "Mester" },
    bot: (level) => `${level} robot`,
    against: (names) => `${names} ellen`,
    noOpponent: "Még nincs ellenfél",
    guest: "Vendég",
  },
});

/** The names of cards, seats and sides, in the page's language. */

import type { Card } from "../gen/scopa/v1/cards_pb";
import type { Match } from "../gen/scopa/v1/match_pb";
import { listed, translated } from "../language/language";
import { cardValue, type Deck, suitOf } from "./cards";

const t = translated({
  en: {
    numbers: ["ace", "two", "three", "four", "five", "six", "seven"],
    italian: { courts: ["knave", "knight", "king"], suits: ["coins", "cups", "swords", "batons"] },
    french: { courts: ["jack", "queen", "king"], suits: ["diamonds", "hearts", "spades", "clubs"] },
    card: (rank?: string, suit?: string) => `${rank} of ${suit}`,
    you: "You",
    us: "Us",
    them: "Them",
  },
  it: {
    numbers: ["asso", "due", "tre", "quattro", "cinque", "sei", "sette"],
    italian: { courts: ["fante", "cavallo", "re"], suits: ["denari", "coppe", "spade", "bastoni"] },
    french: { courts: ["fante", "donna", "re"], suits: ["quadri", "cuori", "picche", "fiori"] },
    card: (rank, suit) => `${rank} di ${suit}`,
    you: "Tu",
    us: "Noi",
    them: "Loro",
  },
  hu: {
    numbers: ["ász", "kettes", "hármas", "négyes", "ötös", "hatos", "hetes"],
    italian: { courts: ["apród", "lovas", "király"], suits: ["érme", "kehely", "kard", "bot"] },
    french: { courts: ["bubi", "dáma", "király"], suits: ["káró", "kőr", "pikk", "treff"] },
    card: (rank, suit) => `${suit} ${rank}`,
    you: "Te",
    us: "Mi",
    them: "Ők",
  },
});

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** "coins" or "diamonds": the suit that scores. */
export const coinsName = (deck: Deck): string => t()[deck].suits[0] ?? "";

/** "seven of coins and ace of cups" */
export function cardNames(cards: readonly Card[], deck: Deck): string {
  const { courts, suits } = t()[deck];
  const ranks = [...t().numbers, ...courts];
  return listed(cards.map((card) => t().card(ranks[cardValue(card) - 1], suits[suitOf(card)])));
}

/** "Seven of coins" */
export const cardName = (card: Card, deck: Deck): string => capitalised(cardNames([card], deck));

/** A name that several seats show is followed by the seat's number. */
export function seatNameParts(match: Match, seat: number): [name: string, number?: number] {
  const names = match.seats.map((each) => each.displayName || each.player);
  const name = names[seat] ?? "";
  return names.indexOf(name) === names.lastIndexOf(name) ? [name] : [name, seat + 1];
}

export const seatName = (match: Match, seat: number): string => seatNameParts(match, seat).join(" ");

/** For use in a sentence: "You", or a name whose writing direction does not affect the words around it. */
export const seatLabel = (match: Match, seat: number, viewer?: number): string =>
  seat === viewer ? t().you : `\u2068${seatName(match, seat)}\u2069`;

export const sideOf = (match: Match, seat: number): number => match.seats[seat]?.side ?? 0;

export function sideLabel(match: Match, side: number, viewer?: number): string {
  const seats = [...match.seats.keys()].filter((seat) => sideOf(match, seat) === side);
  if (viewer !== undefined && seats.length > 1) return seats.includes(viewer) ? t().us : t().them;
  return listed(seats.map((seat) => seatLabel(match, seat, viewer)));
}

/** The numbers below `count`, going round from `first`. */
export const startingAt = (first: number, count: number): number[] =>
  Array.from({ length: count }, (_, i) => (first + i) % count);

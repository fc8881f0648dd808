/** What a card's number says about it. */

import type { Card } from "../gen/scopa/v1/cards_pb";

export type Deck = "italian" | "french";

/** Coins or diamonds, cups or hearts, swords or spades, batons or clubs. */
export type Suit = 0 | 1 | 2 | 3;

export const cardValue = (card: Card): number => Math.floor((card + 3) / 4);

export const suitOf = (card: Card): Suit => ((card + 3) % 4) as Suit;

const RANKS = "A234567JQK";
const SUITS = "DHSC";

/** As in records: "7D". */
export const codeOf = (card: Card): string => RANKS.charAt(cardValue(card) - 1) + SUITS.charAt(suitOf(card));

/** The cards of a text such as "7D 3C". */
export const cardsOf = (codes: string): Card[] =>
  codes.split(" ").map((code) => 4 * RANKS.indexOf(code.charAt(0)) + SUITS.indexOf(code.charAt(1)) + 1);

export const without = (cards: readonly Card[], removed: readonly Card[]): Card[] =>
  cards.filter((card) => !removed.includes(card));

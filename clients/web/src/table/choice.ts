/** Narrows the legal moves down to one, a card at a time. */

import type { Card, Move } from "../gen/scopa/v1/cards_pb";

/** A card of the hand, and the table cards picked for it so far. */
export interface Choice {
  card: Card;
  picked: readonly Card[];
}

export interface Prospects {
  /** The table cards that can be picked next. */
  options: ReadonlySet<Card>;
  /** The move that takes exactly what is picked, if there is one. */
  exact?: Move;
  /** The move to play without asking, because there is nothing left to choose. */
  settled?: Move;
}

export function prospectsOf(legalMoves: readonly Move[], { card, picked }: Choice): Prospects {
  const moves = legalMoves.filter((move) => move.card === card && picked.every((each) => move.captures.includes(each)));
  const exact = moves.find((move) => move.captures.length === picked.length);
  return {
    options: new Set(moves.flatMap((move) => move.captures).filter((each) => !picked.includes(each))),
    exact,
    settled: moves.length === 1 ? (picked.length ? exact : moves[0]) : undefined,
  };
}

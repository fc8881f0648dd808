/** Turns taps on cards into one move a turn. */

import { useRef, useState } from "preact/hooks";
import type { Card, Move } from "../gen/scopa/v1/cards_pb";
import type { View } from "../gen/scopa/v1/match_pb";
import { without } from "./cards";
import { type Choice, type Prospects, prospectsOf } from "./choice";

/** A tap this soon after a move is taken for the second half of a double tap. */
const DOUBLE_TAP_MS = 400;

export const isSecondTap = (click: MouseEvent): boolean => click.detail > 1;

export interface Input {
  /** A card of the hand can be tapped. */
  open: boolean;
  /** Taps are ignored, because a move was made a moment ago. */
  justPlayed: boolean;
  /** The card that is being played, or whose capture is being chosen. */
  raised?: Card;
  choice?: Choice & Prospects;
  tapHand: (card: Card) => void;
  tapTable: (card: Card) => void;
  play: (move: Move) => void;
  cancel: () => void;
}

export function useInput(view: View, enabled: boolean, onPlay: (move: Move, turn: number) => Promise<unknown>): Input {
  const { turn, legalMoves } = view;
  const [draft, setDraft] = useState<Choice & { turn: number }>();
  const [sent, setSent] = useState<{ turn: number; card: Card }>();
  const [justPlayed, setJustPlayed] = useState(false);
  // State changes only with the next render, and a second tap can come before that.
  const sentTurn = useRef(0);

  const pending = sent?.turn === turn ? sent.card : undefined;
  const open = enabled && legalMoves.length > 0 && !pending && !justPlayed;
  const choice = open && draft?.turn === turn ? { ...draft, ...prospectsOf(legalMoves, draft) } : undefined;

  function play(move: Move) {
    if (sentTurn.current === turn) return;
    sentTurn.current = turn;
    setSent({ turn, card: move.card });
    setDraft(undefined);
    setJustPlayed(true);
    setTimeout(() => setJustPlayed(false), DOUBLE_TAP_MS);
    onPlay(move, turn).catch(() => {
      if (sentTurn.current !== turn) return;
      sentTurn.current = 0;
      setSent(undefined);
    });
  }

  function choose(next: Choice) {
    const { settled } = prospectsOf(legalMoves, next);
    if (settled) play(settled);
    else setDraft({ ...next, turn });
  }

  return {
    open,
    justPlayed,
    raised: pending ?? choice?.card,
    choice,
    play,
    cancel: () => setDraft(undefined),
    tapHand(card) {
      if (open && card !== choice?.card) choose({ card, picked: [] });
    },
    tapTable(tapped) {
      if (!choice) return;
      const { card, picked, options } = choice;
      if (options.has(tapped)) choose({ card, picked: [...picked, tapped] });
      else setDraft({ card, picked: without(picked, [tapped]), turn });
    },
  };
}

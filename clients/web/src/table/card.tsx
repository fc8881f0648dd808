/** One card, as wide as its parent. */

import { useMemo } from "preact/hooks";
import type { Card } from "../gen/scopa/v1/cards_pb";
import { cardValue, type Deck, suitOf } from "./cards";
import { frenchBack, italianBack } from "./decks/backs";
import { type Drawing, INK } from "./decks/drawing";
import { frenchFace, frenchSmallFace } from "./decks/french";
import { italianFace, italianSmallFace } from "./decks/italian";
import { cardName, cardNames } from "./names";
import "./card.css";

const DECKS = {
  italian: { face: italianFace, smallFace: italianSmallFace, back: italianBack },
  french: { face: frenchFace, smallFace: frenchSmallFace, back: frenchBack },
};

function Paper({ label, drawing }: { label?: string; drawing: Drawing }) {
  return (
    <svg class="t-card" viewBox="0 0 100 160" role="img" aria-label={label} aria-hidden={!label}>
      <g stroke={INK} stroke-width="0.9" stroke-linecap="round" stroke-linejoin="round">
        {drawing}
      </g>
    </svg>
  );
}

interface FaceProps {
  card: Card;
  deck: Deck;
  /** Hides it from screen readers, where an element around it gives its name. */
  unnamed?: boolean;
  /** Draws only its value and suit, which can be read at any size. */
  small?: boolean;
}

export function CardFace({ card, deck, unnamed, small }: FaceProps) {
  const label = unnamed ? undefined : cardName(card, deck);
  const draw = DECKS[deck][small ? "smallFace" : "face"];
  return useMemo(() => <Paper label={label} drawing={draw(cardValue(card), suitOf(card))} />, [card, draw, label]);
}

export function CardBack({ deck }: { deck: Deck }) {
  return useMemo(() => <Paper drawing={DECKS[deck].back} />, [deck]);
}

interface RowProps {
  cards: readonly Card[];
  deck: Deck;
  /** A number to write under each card. */
  captions?: readonly number[];
  /** Draws the whole faces, where there is room for them. */
  large?: boolean;
}

/** Cards side by side, to go with text. */
export function CardRow({ cards, deck, captions, large }: RowProps) {
  const label = captions?.length
    ? cards.map((card, i) => `${cardName(card, deck)}: ${captions[i]}`).join(", ")
    : cardNames(cards, deck);
  return (
    cards.length > 0 && (
      <span class="t-row" role="img" aria-label={label}>
        {cards.map((card, i) => (
          <span key={card}>
            <CardFace card={card} deck={deck} unnamed small={!large} />
            {captions?.[i]}
          </span>
        ))}
      </span>
    )
  );
}

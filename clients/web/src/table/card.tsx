/** One card, as wide as its parent. */

import { useMemo } from "preact/hooks";
import type { Card } from "../gen/scopa/v1/cards_pb";
import { cardValue, type Deck, suitOf } from "./cards";
import { frenchBack, italianBack } from "./decks/backs";
import { type Drawing, INK } from "./decks/drawing";
import { frenchFace } from "./decks/french";
import { italianFace } from "./decks/italian";
import { cardName, cardNames } from "./names";
import "./card.css";

const DECKS = {
  italian: { face: italianFace, back: italianBack },
  french: { face: frenchFace, back: frenchBack },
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

/** `unnamed` hides it from screen readers, where an element around it gives its name. */
export function CardFace({ card, deck, unnamed }: { card: Card; deck: Deck; unnamed?: boolean }) {
  const label = unnamed ? undefined : cardName(card, deck);
  return useMemo(
    () => <Paper label={label} drawing={DECKS[deck].face(cardValue(card), suitOf(card))} />,
    [card, deck, label],
  );
}

export function CardBack({ deck }: { deck: Deck }) {
  return useMemo(() => <Paper drawing={DECKS[deck].back} />, [deck]);
}

/** Small cards side by side, each with an optional caption under it. */
export function CardRow({
  cards,
  deck,
  captions,
}: {
  cards: readonly Card[];
  deck: Deck;
  captions?: readonly number[];
}) {
  const label = captions?.length
    ? cards.map((card, i) => `${cardName(card, deck)}: ${captions[i]}`).join(", ")
    : cardNames(cards, deck);
  return (
    cards.length > 0 && (
      <span class="t-row" role="img" aria-label={label}>
        {cards.map((card, i) => (
          <span key={card}>
            <CardFace card={card} deck={deck} unnamed />
            {captions?.[i]}
          </span>
        ))}
      </span>
    )
  );
}

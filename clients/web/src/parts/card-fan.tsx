import "./card-fan.css";
import type { Card } from "../gen/scopa/v1/cards_pb";
import { deck as chosenDeck } from "../state/settings";
import { CardBack, CardFace, type Deck } from "../table";

/** Cards spread like a hand, as decoration. An undefined one lies face down. */
export function CardFan({ cards, deck = chosenDeck.value }: { cards: readonly (Card | undefined)[]; deck?: Deck }) {
  return (
    <span class="card-fan" aria-hidden="true">
      {cards.map((card, index) => (
        <span key={index} style={{ "--place": index - (cards.length - 1) / 2 }}>
          {card ? <CardFace card={card} deck={deck} /> : <CardBack deck={deck} />}
        </span>
      ))}
    </span>
  );
}

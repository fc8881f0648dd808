/** A card on the board: in a hand or on the cloth. */

import type { ComponentChildren } from "preact";
import { Card } from "../gen/scopa/v1/cards_pb";
import type { View } from "../gen/scopa/v1/match_pb";
import { CardFace } from "./card";
import { codeOf, type Deck } from "./cards";
import { cardName } from "./names";
import { t } from "./texts";

interface Props {
  card: Card;
  deck: Deck;
  view: View;
  /** Each that is true becomes a `data-` attribute, for the style sheet. */
  marks?: Record<string, boolean | undefined>;
  /** With this, the card is a button. */
  button?: { enabled: boolean; pressed?: boolean; skipped?: boolean; onTap: (event: MouseEvent) => void };
}

export function Piece({ card, deck, view, marks = {}, button }: Props) {
  const wildValue = card === Card.CARD_7H ? view.wildValue : undefined;
  const attributes = {
    class: "t-piece",
    "aria-label": cardName(card, deck) + (wildValue ? `, ${t().worth(wildValue)}` : ""),
    "data-piece": card,
    "data-card": codeOf(card),
    ...Object.fromEntries(Object.entries(marks).map(([name, on]) => [`data-${name}`, on ? "" : undefined])),
  };
  const face: ComponentChildren = (
    <span class="t-face">
      <CardFace card={card} deck={deck} unnamed />
      {wildValue && <b class="t-wild">={wildValue}</b>}
    </span>
  );
  return button ? (
    <button
      {...attributes}
      type="button"
      aria-disabled={!button.enabled}
      aria-pressed={button.pressed}
      tabIndex={button.skipped ? -1 : 0}
      onClick={button.onTap}
    >
      {face}
    </button>
  ) : (
    <span {...attributes} role="img">
      {face}
    </span>
  );
}

/** A seat: its name plate and its hand. */

import type { ComponentChildren } from "preact";
import type { Card } from "../gen/scopa/v1/cards_pb";
import type { Match, View } from "../gen/scopa/v1/match_pb";
import { CardBack } from "./card";
import type { Deck } from "./cards";
import { type Input, isSecondTap } from "./input";
import { arrowKeys } from "./keyboard";
import { seatLabel, seatNameParts, sideOf } from "./names";
import { Piece } from "./piece";
import { t } from "./texts";

interface PlateProps {
  match: Match;
  view: View;
  seat: number;
  away?: boolean;
  clock?: ComponentChildren;
}

export function Plate({ match, view, seat, away, clock }: PlateProps) {
  const declared = view.declarations.reduce((sum, each) => sum + (each.seat === seat ? each.points : 0), 0);
  const ownLabel = view.legalMoves.length ? t().yourTurn : seatLabel(match, seat, seat);
  const [name, number] = seat === view.seat ? [ownLabel] : seatNameParts(match, seat);
  return (
    <div class="t-plate" data-side={sideOf(match, seat)} aria-current={view.toMove === seat}>
      <span class="t-who">
        <bdi class="t-name" title={match.seats[seat]?.player}>
          {name}
        </bdi>
        {number && <b>{number}</b>}
        {view.dealer === seat && (
          <span class="t-dealer" role="img" aria-label={t().dealer} title={t().dealer}>
            {t().dealerMark}
          </span>
        )}
      </span>
      {clock}
      {declared > 0 && <span class="t-tag">{t().declared(declared)}</span>}
      <span class="t-tag t-away" role="status">
        {away && <span class="visually-hidden">{seatLabel(match, seat)}: </span>}
        {away && t().away}
      </span>
    </div>
  );
}

interface HandProps {
  match: Match;
  view: View;
  seat: number;
  deck: Deck;
  /** Only for the viewer's own hand. */
  input?: Input;
}

export function Hand({ match, view, seat, deck, input }: HandProps) {
  const own = seat === view.seat;
  const shown = own ? view.hand : (view.shownHands[seat]?.cards ?? []);
  const count = shown.length || (view.handSizes[seat] ?? 0);
  // The first half of a double tap may have closed a dialog over the hand, or skipped an animation.
  const button = (card: Card) =>
    input && { enabled: input.open, onTap: (event: MouseEvent) => isSecondTap(event) || input.tapHand(card) };
  const label = own ? t().yourHand : `${t().handOf(seatLabel(match, seat))}, ${t().cardCount(count)}`;
  return (
    <fieldset
      class={own ? "t-fan t-hand" : "t-fan"}
      aria-label={label}
      tabIndex={own ? -1 : undefined}
      data-place={`hand-${seat}`}
      data-shown={shown.length ? "" : undefined}
      style={{ "--count": count }}
      onKeyDown={input && arrowKeys}
    >
      {Array.from({ length: count }, (_, i) => {
        const card = shown[i];
        return (
          <div key={card ?? `back-${i}`} class="t-held" style={{ "--offset": i - (count - 1) / 2 }}>
            {card ? (
              <Piece
                card={card}
                deck={deck}
                view={view}
                marks={{ raised: card === input?.raised }}
                button={button(card)}
              />
            ) : (
              <span class="t-piece" data-piece={`back-${seat}-${i}`}>
                <span class="t-face">
                  <CardBack deck={deck} />
                </span>
              </span>
            )}
          </div>
        );
      })}
    </fieldset>
  );
}

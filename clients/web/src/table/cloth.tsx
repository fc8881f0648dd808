/** The middle of the board: the table cards, and the notice of a sweep or a declaration. */

import type { Card } from "../gen/scopa/v1/cards_pb";
import type { Match } from "../gen/scopa/v1/match_pb";
import { actorLabel, titleOf } from "./action";
import type { Deck } from "./cards";
import { star } from "./decks/drawing";
import { type Input, isSecondTap } from "./input";
import { arrowKeys } from "./keyboard";
import { Piece } from "./piece";
import type { Action, Scene } from "./scene";
import { t } from "./texts";

/** A CSS length: the widest that a place can be, if `count` of them must fit in one to five rows. */
function widestPlace(count: number): string {
  const inRows = (rows: number) => `min(${99 / Math.ceil(count / rows)}cqw, ${100 / rows / 1.56}cqh)`;
  return `max(${[1, 2, 3, 4, 5].map(inRows).join()})`;
}

/** A few degrees, always the same for a card, so that the cards look laid by hand. */
const tilt = (card: Card): string => `${(((card * 7) % 9) - 4) * 0.6}deg`;

function Notice({ match, action, viewer }: { match: Match; action: Action; viewer?: number }) {
  const title = titleOf(action);
  if (!action.sweeps && !title) return null;
  return (
    <div class={action.sweeps ? "t-notice t-sweep" : "t-notice"} aria-hidden="true">
      {Boolean(action.sweeps) && (
        <svg viewBox="-50 -50 100 100" aria-hidden="true">
          <path d={star(18, 50, 14)} />
        </svg>
      )}
      <p>
        <b>{action.sweeps ? t().sweep : title}</b>
        <span>
          {actorLabel(match, action, viewer)}
          {action.kind !== "leftovers" && ` +${action.sweeps || action.points}`}
        </span>
      </p>
    </div>
  );
}

export function Cloth({ match, scene, deck, input }: { match: Match; scene: Scene; deck: Deck; input?: Input }) {
  const { view } = scene;
  const last = scene.actions.at(-1);
  const taken = scene.acting && last?.kind !== "declaration" ? (last?.cards ?? []) : [];
  const coveredByPlayed = view.table.findLast((card) => taken.includes(card));
  const choice = input?.choice;

  function piece(card: Card) {
    const [option, picked] = [choice?.options.has(card), choice?.picked.includes(card)];
    const usable = Boolean(option || picked);
    const marks = {
      option,
      taken: taken.includes(card),
      dimmed: choice ? !usable : taken.length > 0 && !taken.includes(card),
      latest: card === last?.played,
    };
    // The second half of a double tap would put back the card that the first picked.
    const onTap = (event: MouseEvent) => !(picked && isSecondTap(event)) && input?.tapTable(card);
    const button = choice && { enabled: usable, pressed: picked, skipped: !usable, onTap };
    return <Piece card={card} deck={deck} view={view} marks={marks} button={button} />;
  }

  return (
    <div class="t-cloth">
      <fieldset
        class="t-cards"
        aria-label={t().table}
        tabIndex={-1}
        style={{ "--fit": widestPlace(Math.max(view.table.length, 4)) }}
        onKeyDown={arrowKeys}
      >
        <div>
          {view.table.map((card) => (
            <div key={card} class="t-place" style={{ "--tilt": tilt(card) }}>
              {piece(card)}
              {card === coveredByPlayed && last?.played && (
                <Piece card={last.played} deck={deck} view={view} marks={{ played: true }} />
              )}
            </div>
          ))}
        </div>
      </fieldset>
      {scene.acting && last && <Notice match={match} action={last} viewer={view.seat} />}
    </div>
  );
}

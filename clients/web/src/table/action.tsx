/** What was last done, drawn with small cards and told to screen readers. */

import type { Match } from "../gen/scopa/v1/match_pb";
import { CardRow } from "./card";
import type { Deck } from "./cards";
import { cardNames, seatLabel, sideLabel, sideOf } from "./names";
import type { Action, Scene } from "./scene";
import { t } from "./texts";

/** Empty for a move. */
export const titleOf = ({ kind }: Action): string => (kind === "move" ? "" : t()[kind]);

export const actorLabel = (match: Match, { kind, seat }: Action, viewer?: number): string =>
  kind === "leftovers" ? sideLabel(match, sideOf(match, seat), viewer) : seatLabel(match, seat, viewer);

/** The words between the card played and the cards taken. */
function verbOf(action: Action): string {
  if (!action.played) return titleOf(action);
  return action.cards.length ? t().takes : t().laid;
}

function remarkOf({ sweeps, points, automatic }: Action): string {
  const remarks = [sweeps && t().sweep, sweeps && sweeps > 1 && `×${sweeps}`, points && `+${points}`];
  return [...remarks, automatic && `(${t().automatic})`].filter(Boolean).join(" ");
}

/** "Anna: seven of coins takes three of cups and four of swords. Scopa!" */
export function sentenceOf(match: Match, action: Action, deck: Deck, viewer?: number): string {
  const words = [action.played && cardNames([action.played], deck), verbOf(action), cardNames(action.cards, deck)];
  return `${actorLabel(match, action, viewer)}: ${words.filter(Boolean).join(" ")}. ${remarkOf(action)}`;
}

interface Props {
  match: Match;
  scene: Scene;
  deck: Deck;
}

export function LastAction({ match, scene, deck }: Props) {
  // A declaration stays on its seat's plate, so it need not take the place of the last move.
  const lasting = scene.actions.findLast(({ kind }) => scene.acting || kind !== "declaration");
  const action = lasting ?? scene.actions.at(-1);
  if (!action) return null;
  const remark = remarkOf(action);
  return (
    <div class="t-last" role="img" aria-label={`${t().lastMove}. ${sentenceOf(match, action, deck, scene.view.seat)}`}>
      <span class="t-name">{actorLabel(match, action, scene.view.seat)}:</span>
      {action.played && <CardRow cards={[action.played]} deck={deck} />}
      <span class="t-verb">{verbOf(action)}</span>
      <CardRow cards={action.cards} deck={deck} />
      {remark && <b>{remark}</b>}
    </div>
  );
}

/** Screen readers read each line as it is added, so an action must keep its line. */
export function ActionLog({ match, scene, deck }: Props) {
  return (
    <div class="visually-hidden" role="log">
      {scene.actions.map((action) => (
        <p key={action}>{sentenceOf(match, action, deck, scene.view.seat)}</p>
      ))}
    </div>
  );
}

import "./result.css";
import { games } from "../../api/services";
import { Card } from "../../gen/scopa/v1/cards_pb";
import { Cause, type Match } from "../../gen/scopa/v1/match_pb";
import { useAction } from "../../hooks/use-action";
import { listed } from "../../language/language";
import { ActionButton } from "../../parts/action-button";
import { CardFan } from "../../parts/card-fan";
import { Dialog } from "../../parts/dialog";
import { Problem } from "../../parts/problem";
import { rematch } from "../../state/match-actions";
import { myMatches, unfinishedMatches } from "../../state/my-matches";
import { href } from "../../state/route";
import { hasTeams, isInvited, mySeat } from "../../state/seats";
import { mayCreateMatches } from "../../state/server";
import { endingOf } from "../../words/ending";
import { myResult, sidesInOrder, verdict } from "../../words/outcome";
import { namesOn } from "../../words/players";
import { t } from "./texts";

const SEVENS = [Card.CARD_7C, Card.CARD_7S, Card.CARD_7H, Card.CARD_7D];

export function Result({ match, onClose }: { match: Match; onClose: () => void }) {
  const { outcome, ladderId } = match;
  const ending = endingOf(match);
  return (
    <Dialog class="result" title={verdict(match)} onClose={onClose}>
      {myResult(match) === "won" && <CardFan cards={SEVENS} />}
      <dl>
        {sidesInOrder(match).map((side) => (
          <div key={side} class={side === outcome?.winner ? "winner" : ""}>
            <dt>{side === mySeat(match)?.side ? t().ourSide(hasTeams(match)) : listed(namesOn(match, [side]))}</dt>
            <dd>{outcome?.totals[side]}</dd>
          </div>
        ))}
      </dl>
      {ending && <p>{ending}</p>}
      {ladderId && outcome?.cause === Cause.UNSPECIFIED && outcome.detail && <p class="hint">{outcome.detail}</p>}
      {mySeat(match) && !ladderId && mayCreateMatches() && <Rematch match={match} />}
      <div class="buttons">
        <a class="button" href={href("replay", match.id)}>
          {t().replay}
        </a>
        <a class="button" href={ladderId ? href("ladder", ladderId) : href("home")}>
          {ladderId ? t().standings : t().home}
        </a>
      </div>
    </Dialog>
  );
}

function Rematch({ match }: { match: Match }) {
  const answering = useAction();
  const offer = unfinishedMatches().find((next) => isInvited(next.match) && follows(next.match, match))?.match;
  return (
    <div class="stack tight">
      <p class="offer" role="status">
        {offer && t().rematchOffered}
      </p>
      <Problem error={answering.error} />
      <div class="buttons">
        <ActionButton class="button primary" action={answering} work={(signal) => rematch(match.id, signal)}>
          {offer ? t().acceptRematch : t().rematch}
        </ActionButton>
        {offer && (
          <ActionButton action={answering} work={(signal) => games.leaveMatch({ matchId: offer.id }, { signal })}>
            {t().decline}
          </ActionButton>
        )}
      </div>
    </div>
  );
}

/** An offer that is made again is the rematch of the one that was declined. */
function follows(next: Match, match: Match): boolean {
  const previous = myMatches.value.get(next.rematchOf)?.match;
  return next.rematchOf === match.id || (previous !== undefined && follows(previous, match));
}

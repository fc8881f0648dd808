import "./waiting-room.css";
import { useEffect, useRef } from "preact/hooks";
import { games } from "../../api/services";
import { attended } from "../../browser/attention";
import { Page } from "../../frame/page";
import type { Match } from "../../gen/scopa/v1/match_pb";
import { type Action, useAction } from "../../hooks/use-action";
import { listed } from "../../language/language";
import { ActionButton } from "../../parts/action-button";
import { NameField } from "../../parts/name-field";
import { PanelWithCards } from "../../parts/panel-with-cards";
import { Problem } from "../../parts/problem";
import { ShareLink } from "../../parts/share-link";
import { joinMatch } from "../../state/match-actions";
import { href, linkTo } from "../../state/route";
import { isHost, isInvited, isOpen, mySeat } from "../../state/seats";
import { isHouseBot, mayPlay } from "../../state/server";
import { dateAndTime } from "../../words/dates";
import { gameSummary, termsOf } from "../../words/games";
import { distinctName } from "../../words/players";
import { Seats } from "./seats";
import { t } from "./texts";

/** A match before its first deal: for its host, for whoever has joined or is invited, and for a visitor with its link. */
export function WaitingRoom({ match }: { match: Match }) {
  const action = useAction();
  useConfirmation(match, action);
  const seated = mySeat(match) !== undefined;
  const invited = isInvited(match);
  const openSeats = match.seats.filter(isOpen).length;
  const mayJoin = !seated && openSeats > 0 && mayPlay();
  const join = (signal: AbortSignal) => joinMatch(match.id, signal);

  async function leave(signal: AbortSignal) {
    await games.leaveMatch({ matchId: match.id }, { signal });
    location.replace(href("home"));
  }

  return (
    <Page class="waiting-room narrow" title={headline(match)}>
      <PanelWithCards class="stack">
        <div class="terms">
          <h2 class="caption">{termsOf(match)}</h2>
          <p class="hint">{gameSummary(match.rules?.preset ?? "")}</p>
        </div>
        {seated && openSeats > 0 && !match.fromQueue && <Invitation match={match} />}
        {mayJoin && <NameField onEnter={() => action.run(join)} />}
        <Seats match={match} action={action} choosing={mayJoin && openSeats > 1} />
        {seated && !invited && openSeats === 0 && match.waitTimeoutMs > 0 && <p class="hint">{t().startsWhen}</p>}
        <Problem error={action.error} />
        {!seated && !mayPlay() && <p class="hint">{t().noGuests}</p>}
        <div class="buttons">
          {(mayJoin || invited) && (
            <ActionButton class="button primary" action={action} work={join}>
              {mayJoin ? t().join : t().ready}
            </ActionButton>
          )}
          {seated && (
            <ActionButton action={action} work={leave}>
              {isHost(match) ? t().cancel : invited ? t().decline : t().leave}
            </ActionButton>
          )}
        </div>
      </PanelWithCards>
    </Page>
  );
}

function Invitation({ match }: { match: Match }) {
  return (
    <div class="stack tight">
      <ShareLink label={t().link} url={linkTo(href("match", match.id))} />
      {match.waitTimeoutMs > 0 && <p class="hint">{t().lasts(dateAndTime(match.createTime, match.waitTimeoutMs))}</p>}
    </div>
  );
}

function headline(match: Match): string {
  const { seats } = match;
  const missing = seats.filter((seat) => !seat.joined && !isHouseBot(seat.player));
  const host = seats.find((seat) => !isOpen(seat));
  if (isInvited(match) && match.rematchOf) return t().rematchOffered;
  if (isInvited(match) && isHost(match)) return t().everyoneHere;
  if (host && (isInvited(match) || (!mySeat(match) && seats.some(isOpen))))
    return t().invites(distinctName(host, seats));
  if (missing.length === 0) return t().shuffling;
  if (missing.some(isOpen)) return match.fromQueue ? t().searching : t().waitingForPlayers;
  return t().waitingFor(listed(missing.map((seat) => distinctName(seat, seats))));
}

/**
 * Before a lasting invitation starts, the server asks those who joined earlier whether they are still there.
 * The page answers for a player who is looking at it. An unattended tab must not start the clock.
 */
function useConfirmation(match: Match, action: Action): void {
  const hasJoined = useRef(isHost(match)); // also on a page that is opened after the server has asked
  hasJoined.current ||= mySeat(match)?.joined ?? false;
  const due = hasJoined.current && isInvited(match) && attended.value && !action.busy && !action.error;
  useEffect(() => {
    if (due) action.run((signal) => joinMatch(match.id, signal));
  }, [due, action.run, match.id]);
}

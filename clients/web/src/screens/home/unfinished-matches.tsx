import { games } from "../../api/services";
import { MatchStatus } from "../../gen/scopa/v1/match_pb";
import { useAction } from "../../hooks/use-action";
import { ActionButton } from "../../parts/action-button";
import { Problem } from "../../parts/problem";
import { Row } from "../../parts/row";
import type { LiveMatch } from "../../state/live-match";
import { joinMatch } from "../../state/match-actions";
import { unfinishedMatches } from "../../state/my-matches";
import { href, openMatch } from "../../state/route";
import { isHost, isInvited, isMyTurn, needsMe } from "../../state/seats";
import { termsOf } from "../../words/games";
import { scoreLine } from "../../words/outcome";
import { matchTitle } from "../../words/players";
import { t } from "./texts";

/** The player's matches and challenges. Those that need the player come first. */
export function UnfinishedMatches() {
  const matches = unfinishedMatches().sort((a, b) => Number(needsMe(b)) - Number(needsMe(a)));
  if (matches.length === 0) return null;
  return (
    <section class="paper panel">
      <h2>{t().yourMatches}</h2>
      <ul class="rows">
        {matches.map((live) => (
          <UnfinishedMatch key={live.match.id} live={live} />
        ))}
      </ul>
    </section>
  );
}

function UnfinishedMatch({ live }: { live: LiveMatch }) {
  const { match, view } = live;
  const answering = useAction();

  async function accept(signal: AbortSignal) {
    await joinMatch(match.id, signal);
    openMatch(match.id);
  }

  const aside = (
    <>
      {view && <span class="score">{scoreLine(match, view.totals)}</span>}
      <span class={needsMe(live) ? "badge urgent" : "badge"}>{statusOf(live)}</span>
    </>
  );
  return (
    <Row href={href("match", match.id)} title={matchTitle(match)} detail={termsOf(match)} aside={aside}>
      <Problem error={answering.error} />
      {isInvited(match) && (
        <div class="buttons">
          <ActionButton class="button primary" action={answering} work={accept}>
            {t().accept}
          </ActionButton>
          <ActionButton action={answering} work={(signal) => games.leaveMatch({ matchId: match.id }, { signal })}>
            {t().decline}
          </ActionButton>
        </div>
      )}
    </Row>
  );
}

function statusOf(live: LiveMatch): string {
  const { match } = live;
  if (isInvited(match)) return match.rematchOf ? t().rematch : isHost(match) ? t().ready : t().challenge;
  if (match.status === MatchStatus.WAITING) return t().waiting;
  return isMyTurn(live) ? t().yourTurn : t().playing;
}

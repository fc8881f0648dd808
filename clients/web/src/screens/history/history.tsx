import { games } from "../../api/services";
import { Page } from "../../frame/page";
import { MatchStatus, Termination } from "../../gen/scopa/v1/match_pb";
import { MatchList } from "../../parts/match-list";
import type { Paging } from "../../parts/paged-list";
import { player } from "../../state/player";
import { t } from "./texts";
import { Totals } from "./totals";

export function History() {
  return (
    <Page title={t().title}>
      {player.value && <Totals />}
      <section class="paper panel stack tight">
        <h2>{t().matches}</h2>
        {player.value ? <MatchList load={loadPlayed} empty={t().none} /> : <p class="empty">{t().none}</p>}
      </section>
    </Page>
  );
}

async function loadPlayed(paging: Paging, signal: AbortSignal) {
  const request = { ...paging, mine: true, allRules: true, statuses: [MatchStatus.FINISHED] };
  const page = await games.listMatches(request, { signal });
  return { ...page, matches: page.matches.filter(({ outcome }) => outcome?.termination !== Termination.CANCELLED) };
}

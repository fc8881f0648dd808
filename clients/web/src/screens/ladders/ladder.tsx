import { useState } from "preact/hooks";
import { ladders } from "../../api/services";
import { Page, PendingPage } from "../../frame/page";
import { useLoaded } from "../../hooks/use-loaded";
import { MatchList } from "../../parts/match-list";
import { Problem } from "../../parts/problem";
import type { Route } from "../../state/route";
import { termsOf } from "../../words/games";
import { inOneLine } from "../../words/line";
import { distinctName } from "../../words/players";
import { ladderName, progressOf } from "./describe";
import { Standings } from "./standings";
import { t } from "./texts";

export function LadderScreen({ subject: ladderId }: Route) {
  const { value, error } = useLoaded((signal) => ladders.getLadder({ ladderId }, { signal }), true);
  const [player, setPlayer] = useState("");
  const ladder = value?.ladder;
  if (!ladder) return <PendingPage error={error} />;

  return (
    <Page title={ladderName(ladder)}>
      <Problem error={error} />
      <section class="paper panel stack tight">
        <h2>{t().standings}</h2>
        <p class="hint">{inOneLine(termsOf(ladder), progressOf(ladder))}</p>
        <Standings entrants={ladder.entrants} />
      </section>
      <section class="paper panel stack tight">
        <h2>{t().matches}</h2>
        <div class="field">
          <select
            aria-label={t().whose}
            value={player}
            onChange={({ currentTarget }) => setPlayer(currentTarget.value)}
          >
            <option value="">{t().everyone}</option>
            {ladder.entrants.map((entrant) => (
              <option key={entrant.player} value={entrant.player}>
                {distinctName(entrant, ladder.entrants)}
              </option>
            ))}
          </select>
        </div>
        <MatchList
          key={player}
          live
          empty={t().noMatches}
          load={(paging, signal) => ladders.listLadderMatches({ ...paging, ladderId, player }, { signal })}
        />
      </section>
    </Page>
  );
}

import { Page } from "../../frame/page";
import type { Match } from "../../gen/scopa/v1/match_pb";
import { PanelWithCards } from "../../parts/panel-with-cards";
import { href } from "../../state/route";
import { endingOf } from "../../words/ending";
import { termsOf } from "../../words/games";
import { t } from "./texts";

export function NeverStarted({ match }: { match: Match }) {
  return (
    <Page class="narrow" title={t().cancelled}>
      <PanelWithCards class="empty">
        <p>{endingOf(match)}</p>
        <p class="hint">{termsOf(match)}</p>
      </PanelWithCards>
      <a class="button primary" href={href("home")}>
        {t().home}
      </a>
    </Page>
  );
}

import { ladders } from "../../api/services";
import { Page } from "../../frame/page";
import type { Ladder } from "../../gen/scopa/v1/ladder_pb";
import { PagedList, type Paging } from "../../parts/paged-list";
import { Row } from "../../parts/row";
import { href } from "../../state/route";
import { dateAndTime } from "../../words/dates";
import { inOneLine } from "../../words/line";
import { ladderName, progressOf } from "./describe";
import { t } from "./texts";

export function Ladders() {
  return (
    <Page title={t().ladders}>
      <section class="paper panel stack tight">
        <PagedList
          live
          load={loadLadders}
          row={(ladder) => <LadderRow key={ladder.id} ladder={ladder} />}
          empty={t().none}
        />
      </section>
    </Page>
  );
}

async function loadLadders(paging: Paging, signal: AbortSignal) {
  const page = await ladders.listPublicLadders(paging, { signal });
  return { ...page, items: page.ladders };
}

function LadderRow({ ladder }: { ladder: Ladder }) {
  const detail = inOneLine(t().entrants(ladder.entrants.length), progressOf(ladder), dateAndTime(ladder.createTime));
  return <Row href={href("ladder", ladder.id)} title={ladderName(ladder)} detail={detail} />;
}

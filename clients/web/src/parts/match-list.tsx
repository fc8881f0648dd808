import { type Match, MatchStatus, Termination } from "../gen/scopa/v1/match_pb";
import { translated } from "../language/language";
import { href } from "../state/route";
import { isOpen } from "../state/seats";
import { dateAndTime } from "../words/dates";
import { endingOf } from "../words/ending";
import { termsOf } from "../words/games";
import { inOneLine } from "../words/line";
import { myResult, scoreLine, verdict } from "../words/outcome";
import { matchTitle } from "../words/players";
import { PagedList, type Paging } from "./paged-list";
import { Row } from "./row";

interface Props {
  load: (paging: Paging, signal: AbortSignal) => Promise<{ matches: Match[]; nextPageToken: string }>;
  empty: string;
  live?: boolean;
}

export function MatchList({ load, ...props }: Props) {
  return (
    <PagedList
      {...props}
      load={(paging, signal) => load(paging, signal).then((page) => ({ ...page, items: page.matches }))}
      row={(match) => <MatchRow key={match.id} match={match} />}
    />
  );
}

/** It leads to the replay if there is one, and otherwise to the match. */
function MatchRow({ match }: { match: Match }) {
  const { id, outcome } = match;
  const title = matchTitle(match);
  if (!outcome) {
    const open = match.seats.filter(isOpen).length;
    const status = match.status === MatchStatus.PLAYING ? t().watch : open > 0 ? t().seats(open) : t().starting;
    return (
      <Row href={href("match", id)} title={title} detail={termsOf(match)} aside={<span class="badge">{status}</span>} />
    );
  }
  const played = outcome.totals.length > 0;
  const result = myResult(match);
  const winner = !result && outcome.termination !== Termination.SCORE && verdict(match);
  const detail = inOneLine(termsOf(match), dateAndTime(match.endTime), winner, endingOf(match));
  const aside = played && (
    <>
      <span class="score">{scoreLine(match, outcome.totals)}</span>
      {result && <small class={result}>{verdict(match)}</small>}
    </>
  );
  return <Row href={href(played ? "replay" : "match", id)} title={title} detail={detail} aside={aside} />;
}

const t = translated({
  en: { watch: "Watch", starting: "Starting", seats: (count: number) => (count === 1 ? "1 seat" : `${count} seats`) },
  it: { watch: "Guarda", starting: "In avvio", seats: (count) => (count === 1 ? "1 posto" : `${count} posti`) },
  hu: { watch: "Megnézem", starting: "Indul", seats: (count) => `${count} hely` },
});

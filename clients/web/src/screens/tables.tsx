import { games } from "../api/services";
import { Page } from "../frame/page";
import { MatchStatus } from "../gen/scopa/v1/match_pb";
import { translated } from "../language/language";
import { MatchList } from "../parts/match-list";
import { href } from "../state/route";
import { mayCreateMatches } from "../state/server";

/** Matches to join, and matches to watch. */
export function Tables() {
  return (
    <Page title={t().title}>
      {mayCreateMatches() && (
        <section class="paper panel stack tight">
          <h2>{t().open}</h2>
          <MatchList
            live
            empty={t().noneOpen}
            load={(paging, signal) => games.listMatches({ ...paging, allRules: true, openSeat: true }, { signal })}
          />
          <a class="button primary" href={href("new", "table")}>
            {t().create}
          </a>
        </section>
      )}
      <section class="paper panel stack tight">
        <h2>{t().playing}</h2>
        <MatchList
          live
          empty={t().nonePlaying}
          load={(paging, signal) =>
            games.listMatches({ ...paging, allRules: true, statuses: [MatchStatus.PLAYING] }, { signal })
          }
        />
      </section>
    </Page>
  );
}

const t = translated({
  en: {
    title: "Tables",
    open: "Waiting for players",
    noneOpen: "No table has a free seat just now.",
    create: "Open a table",
    playing: "Being played",
    nonePlaying: "Nobody is playing in public just now.",
  },
  it: {
    title: "Tavoli",
    open: "In attesa di giocatori",
    noneOpen: "Al momento nessun tavolo ha posti liberi.",
    create: "Apri un tavolo",
    playing: "Partite in corso",
    nonePlaying: "Al momento nessuno gioca in pubblico.",
  },
  hu: {
    title: "Asztalok",
    open: "Játékosra vár",
    noneOpen: "Most egyik asztalnál sincs szabad hely.",
    create: "Asztalt nyitok",
    playing: "Éppen játszanak",
    nonePlaying: "Most senki sem játszik nyilvánosan.",
  },
});

import "./totals.css";
import { games } from "../../api/services";
import { useLoaded } from "../../hooks/use-loaded";
import { language } from "../../language/language";
import { Problem } from "../../parts/problem";
import { gameName } from "../../words/games";
import { t } from "./texts";

const COLUMNS = ["matches", "wins", "losses", "points"] as const;

/** The player's results, over all games and in each. */
export function Totals() {
  // It is live because the server counts a match a moment after it ends.
  const { value, error } = useLoaded((signal) => games.getCaller({ totals: true }, { signal }), true);
  const totals = value?.totals ?? [];
  if (totals.length === 0) return <Problem error={error} />;

  const sum = (column: (typeof COLUMNS)[number]) => totals.reduce((all, each) => all + Number(each[column]), 0);
  const share = (sum("wins") / sum("matches")).toLocaleString(language.value, { style: "percent" });
  return (
    <section class="paper panel stack" aria-label={t().totals}>
      <dl class="totals">
        <Figure label={t().columns.matches} value={sum("matches")} />
        <Figure label={t().columns.wins} value={sum("wins")} />
        <Figure label={t().share} value={share} />
      </dl>
      <table class="figures">
        <thead>
          <tr>
            <th>{t().game}</th>
            {COLUMNS.map((column) => (
              <th key={column}>{t().columns[column]}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {totals.map((each) => (
            <tr key={each.preset}>
              <th scope="row">{gameName(each.preset)}</th>
              {COLUMNS.map((column) => (
                <td key={column}>{Number(each[column])}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function Figure({ label, value }: { label: string; value: number | string }) {
  return (
    <div>
      <dt class="hint">{label}</dt>
      <dd>{value}</dd>
    </div>
  );
}

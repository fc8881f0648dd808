import "./standings.css";
import type { Entrant, Estimate } from "../../gen/scopa/v1/ladder_pb";
import { language } from "../../language/language";
import { distinctName } from "../../words/players";
import { t } from "./texts";

export function Standings({ entrants }: { entrants: readonly Entrant[] }) {
  const reach = Math.max(1, ...entrants.flatMap(({ rating }) => (rating ? [-rating.low, rating.high] : [])));
  return (
    <>
      <table class="figures standings">
        <thead>
          <tr>
            <th>{t().player}</th>
            <th>{t().rating}</th>
            <th>{t().won}</th>
          </tr>
        </thead>
        <tbody>
          {entrants.map((entrant, index) => (
            <tr key={entrant.player}>
              <th scope="row">
                <span class={entrant.rating ? "rank rated" : "rank"}>{entrant.rating ? index + 1 : "–"}</span>
                <bdi>{distinctName(entrant, entrants)}</bdi>{" "}
                {entrant.withdrawal && <span class="hint">({t().withdrawn})</span>}
              </th>
              <td>{entrant.rating ? <Rating estimate={entrant.rating} reach={reach} /> : "–"}</td>
              <td>
                {entrant.wins} <span class="hint">/ {entrant.matches}</span>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="hint">{t().ratingsExplained}</p>
    </>
  );
}

/** The rating and its interval, in figures and on a scale from `-reach` to `reach`. */
function Rating({ estimate: { value, low, high }, reach }: { estimate: Estimate; reach: number }) {
  const signed = new Intl.NumberFormat(language.value, { maximumFractionDigits: 0, signDisplay: "exceptZero" }).format;
  const place = (points: number) => `${50 + (50 * points) / reach}%`;
  return (
    <>
      <b>{signed(value)}</b> <span class="hint">±{Math.round((high - low) / 2)}</span>
      <span class="interval" style={{ "--low": place(low), "--value": place(value), "--high": place(high) }} />
    </>
  );
}

/** The points of one deal, category by category. */

import type { DealEnded } from "../gen/scopa/v1/events_pb";
import type { Match } from "../gen/scopa/v1/match_pb";
import { Category, type CategoryScore, type DealScore } from "../gen/scopa/v1/score_pb";
import { translated } from "../language/language";
import { CardRow } from "./card";
import type { Deck } from "./cards";
import { describeCategory } from "./categories";
import { sideLabel, sideOf, startingAt } from "./names";
import { t as tableText } from "./texts";
import "./score-sheet.css";

const t = translated({
  en: {
    category: "Category",
    thisDeal: "This deal",
    total: "Total",
    target: (n: number) => `to ${n}`,
    suitMissing: "a suit is missing",
  },
  it: {
    category: "Voce",
    thisDeal: "Smazzata",
    total: "Totale",
    target: (n) => `si va a ${n}`,
    suitMissing: "manca un seme",
  },
  hu: {
    category: "Tétel",
    thisDeal: "Leosztás",
    total: "Összesen",
    target: (n) => `cél: ${n}`,
    suitMissing: "hiányzik egy szín",
  },
});

/** Their count only says whether a side has certain cards. */
const HELD_OR_NOT = [Category.SETTEBELLO, Category.RE_BELLO, Category.GRANDE];
/** They are decided by DealScore.primiera_cards. */
const BY_CARDS = [Category.PRIMIERA, Category.PRIMIERA_BY_SEVENS, Category.SEVENS, Category.BARMILA];

export interface SheetProps {
  match: Match;
  deal: DealEnded;
  /** The viewer's seat. Its side comes first. */
  seat?: number;
  deck: Deck;
}

function Line({ line, score, sides, deck }: { line: CategoryScore; score: DealScore; sides: number[]; deck: Deck }) {
  const { category, counts, points } = line;
  const { name, rule, cards } = describeCategory(category, deck);
  const byCards = BY_CARDS.includes(category);

  function cell(side: number) {
    const compared = score.primieraCards[side]?.cards ?? [];
    const held = counts[side] ? <CardRow cards={cards} deck={deck} /> : "–";
    return (
      <td key={side}>
        <span class="t-count">
          {HELD_OR_NOT.includes(category) ? held : counts[side]}
          {Boolean(points[side]) && <b>+{points[side]}</b>}
        </span>
        {byCards && <CardRow cards={compared} deck={deck} captions={score.primieraValues[side]?.values} />}
        {category === Category.PRIMIERA && compared.length < 4 && <small>{t().suitMissing}</small>}
      </td>
    );
  }

  return (
    <>
      <tr class={byCards ? "t-by-cards" : undefined}>
        <th scope="row" title={rule}>
          {name}
        </th>
        {sides.map(cell)}
      </tr>
      {byCards && (
        <tr class="t-explanation">
          <td colSpan={sides.length + 1}>{rule}</td>
        </tr>
      )}
    </>
  );
}

export function ScoreSheet({ match, deal: { dealNumber, score, totals }, seat, deck }: SheetProps) {
  const sides = startingAt(sideOf(match, seat ?? 0), totals.length);
  return (
    <table class="t-sheet" data-sides={sides.length}>
      <caption>{tableText().deal(dealNumber)}</caption>
      <thead>
        <tr>
          <th scope="col">
            <span class="visually-hidden">{t().category}</span>
          </th>
          {sides.map((side) => (
            <th key={side} scope="col">
              <span>{sideLabel(match, side, seat)}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {score?.categories.map((line) => (
          <Line key={line.category} line={line} score={score} sides={sides} deck={deck} />
        ))}
      </tbody>
      <tfoot>
        <tr>
          <th scope="row">{t().thisDeal}</th>
          {sides.map((side) => (
            <td key={side}>+{score?.points[side]}</td>
          ))}
        </tr>
        <tr class="t-total">
          <th scope="row">
            {t().total} <small>{t().target(match.rules?.target ?? 0)}</small>
          </th>
          {sides.map((side) => (
            <td key={side}>{totals[side]}</td>
          ))}
        </tr>
      </tfoot>
    </table>
  );
}

/** The face-down stacks: each side's pile with its score, and the stock. */

import type { Match, View } from "../gen/scopa/v1/match_pb";
import { CardBack } from "./card";
import type { Deck } from "./cards";
import { sideLabel } from "./names";
import { t } from "./texts";

/** As at a real table, each sweep is marked by a card that sticks out of the pile, up to this many. */
const SWEEP_CARDS = 4;

function Stack({ place, count, sweeps = 0, deck }: { place: string; count: number; sweeps?: number; deck: Deck }) {
  return (
    <span class="t-stack" data-place={place} style={{ "--depth": Math.ceil(count / 10) }} aria-hidden="true">
      {Array.from({ length: Math.min(sweeps, SWEEP_CARDS) }, (_, i) => (
        <i key={i} class="t-card" style={{ rotate: `${-20 - 14 * i}deg` }} />
      ))}
      {count > 0 && <CardBack deck={deck} />}
      {count > 0 && <b>{count}</b>}
    </span>
  );
}

export function Side({ match, view, side, deck }: { match: Match; view: View; side: number; deck: Deck }) {
  const cards = view.piles[side]?.cards.length ?? 0;
  const [sweeps, points, target] = [view.sweeps[side] ?? 0, view.totals[side] ?? 0, match.rules?.target ?? 0];
  const name = sideLabel(match, side, view.seat);
  const label = `${name}: ${t().pointsOf(points, target)}, ${t().cardCount(cards)}, ${t().sweepCount(sweeps)}`;
  return (
    <div class="t-side" data-side={side} role="img" aria-label={label}>
      <Stack place={`pile-${side}`} count={cards} sweeps={sweeps} deck={deck} />
      <span class="t-tally">
        <span class="t-name">{name}</span>
        <span class="t-points">
          <b>{points}</b>/{target}
        </span>
        {sweeps > 0 && (
          <span class="t-sweeps" data-count={sweeps}>
            <span>{t().sweepCount(sweeps)}</span>
          </span>
        )}
      </span>
    </div>
  );
}

export function Stock({ view, deck }: { view: View; deck: Deck }) {
  return (
    <div class="t-stock" role="img" aria-label={`${t().deal(view.dealNumber)}, ${t().stock(view.stockSize)}`}>
      <Stack place="stock" count={view.stockSize} deck={deck} />
      <span class="t-deal">{t().deal(view.dealNumber)}</span>
    </div>
  );
}

import { useState } from "preact/hooks";
import type { Match, Seat } from "../../gen/scopa/v1/match_pb";
import type { Action } from "../../hooks/use-action";
import { ActionButton } from "../../parts/action-button";
import { Icon } from "../../parts/icon";
import { joinMatch } from "../../state/match-actions";
import { hasTeams, isHost, isMine, isOpen, sidesOf } from "../../state/seats";
import { isHouseBot } from "../../state/server";
import { withSeatNames } from "../../words/players";
import { FillSeat } from "./fill-seat";
import { t } from "./texts";

interface Props {
  match: Match;
  action: Action;
  /** The visitor may pick one of the open seats. */
  choosing: boolean;
}

/** Who sits where, by team. */
export function Seats({ match, action, choosing }: Props) {
  const [filling, setFilling] = useState<number>();
  const seats = [...withSeatNames(match).seats.entries()];
  const teams = hasTeams(match)
    ? sidesOf(match).map((side) => seats.filter(([, seat]) => seat.side === side))
    : [seats];

  function buttonFor(index: number) {
    if (choosing) {
      return (
        <ActionButton action={action} work={(signal) => joinMatch(match.id, signal, index)}>
          {t().sitHere}
        </ActionButton>
      );
    }
    return (
      isHost(match) && (
        <button type="button" class="button" onClick={() => setFilling(index)}>
          {t().fill}
        </button>
      )
    );
  }

  return (
    <div class="stack tight" aria-live="polite">
      {teams.map((team, side) => (
        <div key={side}>
          {teams.length > 1 && <h3 class="caption">{t().team(side + 1)}</h3>}
          <ul class="seats">
            {team.map(([index, seat]) => (
              <li key={index} class={seat.joined ? "joined" : ""}>
                <Occupant seat={seat} />
                {isOpen(seat) && buttonFor(index)}
              </li>
            ))}
          </ul>
        </div>
      ))}
      {filling !== undefined && <FillSeat match={match} seat={filling} onClose={() => setFilling(undefined)} />}
    </div>
  );
}

function Occupant({ seat }: { seat: Seat }) {
  const note = isMine(seat) ? t().you : !isOpen(seat) && !seat.joined && t().awaited;
  return (
    <>
      <span class="avatar">
        <Icon name={isHouseBot(seat.player) ? "bot" : "person"} />
      </span>
      <span class="occupant">
        <bdi>{isOpen(seat) ? t().freeSeat : seat.displayName}</bdi> {note && <span class="hint">({note})</span>}
      </span>
    </>
  );
}

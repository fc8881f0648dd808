import { useState } from "preact/hooks";
import { connectionError } from "../../api/retry";
import { games } from "../../api/services";
import { TablePage } from "../../frame/table-page";
import type { Move } from "../../gen/scopa/v1/cards_pb";
import type { View } from "../../gen/scopa/v1/match_pb";
import type { Rules } from "../../gen/scopa/v1/rules_pb";
import { Problem } from "../../parts/problem";
import type { LiveMatch } from "../../state/live-match";
import { mySeat } from "../../state/seats";
import { deck } from "../../state/settings";
import { Table } from "../../table";
import { termsOf } from "../../words/games";
import { withSeatNames } from "../../words/players";
import { ResignButton } from "./resign";
import { Result } from "./result";
import { t } from "./texts";

const REFUSAL_SHOWN_MS = 6000;

/** A match that has started, for a player or a spectator. */
export function Playing({ live, view, rules }: { live: LiveMatch; view: View; rules: Rules }) {
  const { match } = live;
  const [refusal, setRefusal] = useState<unknown>();
  const [showingResult, setShowingResult] = useState(false);
  const seated = mySeat(match) !== undefined;

  async function makeMove(move: Move, turn: number) {
    try {
      await games.makeMove({ matchId: match.id, turn, move });
    } catch (error) {
      setRefusal(error);
      setTimeout(() => setRefusal(undefined), REFUSAL_SHOWN_MS);
      throw error; // so that the table takes another move
    }
  }

  const buttons = match.outcome ? (
    <button type="button" class="button primary" onClick={() => setShowingResult(true)}>
      {t().result}
    </button>
  ) : (
    seated && <ResignButton match={match} />
  );
  return (
    <TablePage title={seated ? termsOf(match) : `${t().watching} · ${termsOf(match)}`} rules={rules} buttons={buttons}>
      <Table
        key={view.seat === undefined} // a visitor who takes a seat may have been sent a spectator's view first
        state={{ ...live, view, match: withSeatNames(match) }}
        deck={deck.value}
        offline={connectionError.value !== undefined}
        onPlay={makeMove}
        onFinished={() => setShowingResult(true)}
      />
      <div class="floating">
        <Problem error={refusal} />
      </div>
      {showingResult && <Result match={match} onClose={() => setShowingResult(false)} />}
    </TablePage>
  );
}

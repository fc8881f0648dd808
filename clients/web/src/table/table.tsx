/** The live table, for a player or a spectator. */

import { useEffect, useRef, useState } from "preact/hooks";
import type { Move } from "../gen/scopa/v1/cards_pb";
import { Board } from "./board";
import type { Deck } from "./cards";
import { Clock, timeLeft } from "./clock";
import { type Input, useInput } from "./input";
import { useFocusKeeping } from "./keyboard";
import { seatLabel } from "./names";
import { usePlayback } from "./playback";
import type { TableState } from "./scene";
import { SheetDialog } from "./sheet-dialog";
import { t } from "./texts";

interface Props {
  state: TableState;
  deck: Deck;
  /** Called once a turn. If it rejects, the hand can be played again. */
  onPlay: (move: Move, turn: number) => Promise<unknown>;
  /** Stops the clocks, and takes no moves. */
  offline?: boolean;
  /** The match is over, its last move has been shown and its last score sheet is closed. */
  onFinished?: () => void;
}

function choicePrompt({ exact, picked }: NonNullable<Input["choice"]>): string {
  if (exact) return t().takeOrChoose;
  return picked.length ? t().chooseMore : t().choose;
}

function ChoiceButtons({ input: { choice, play, cancel } }: { input: Input }) {
  const exact = choice?.exact;
  return (
    <div class="t-choice">
      <p role="status">{choice && choicePrompt(choice)}</p>
      {exact && (
        <button type="button" class="button primary" onClick={() => play(exact)}>
          {t().take}
        </button>
      )}
      <button key="cancel" type="button" class="button" onClick={cancel}>
        {t().cancel}
      </button>
    </div>
  );
}

export function Table({ state, deck, onPlay, offline, onFinished }: Props) {
  const { match } = state;
  const { scene, ms, caughtUp, skip } = usePlayback(state);
  const { view } = scene;
  const over = caughtUp && Boolean(match.outcome);
  const input = useInput(view, caughtUp && !match.outcome && !offline, onPlay);
  const [reviewing, setReviewing] = useState(false);
  const root = useRef<HTMLDivElement>(null);
  useFocusKeeping(root, input.choice?.card);
  useEffect(() => {
    if (over) onFinished?.();
  }, [over]);

  const lastDeal = state.deals.findLast((deal) => over || deal.dealNumber < view.dealNumber);
  const sheet = scene.sheet ?? (reviewing ? lastDeal : undefined);
  const phase = sheet ? "sheet" : over ? "over" : input.choice ? "choose" : input.open ? "play" : "wait";

  function skipAhead({ target }: MouseEvent) {
    if (!caughtUp && !input.justPlayed && !(target as Element).closest("dialog")) skip();
  }

  function status(): string {
    if (over) return t().matchOver;
    if (input.open) return t().yourTurn;
    if (!caughtUp || view.toMove === undefined || view.toMove === view.seat) return "";
    return t().turnOf(seatLabel(match, view.toMove));
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears events that bubble up from the cards
    <div
      ref={root}
      class="t-table"
      data-state={phase}
      data-turn={view.turn}
      onClick={skipAhead}
      onKeyDown={(event) => event.key === "Escape" && input.cancel()}
    >
      <Board
        match={match}
        scene={scene}
        deck={deck}
        nearSeat={view.seat ?? 0}
        ms={ms}
        input={view.seat === undefined ? undefined : input}
        awaySeats={state.awaySeats.filter((seat) => !match.outcome && seat !== view.seat)}
        clock={(seat) => !over && <Clock state={state} seat={seat} stopped={offline} />}
        prompt={input.choice && <ChoiceButtons input={input} />}
      >
        <p class={input.open ? "visually-hidden" : "t-status"} role="status">
          {status()}
        </p>
        {lastDeal && (
          <button
            type="button"
            class="t-icon"
            aria-label={t().lastSheet}
            title={t().lastSheet}
            onClick={() => setReviewing(true)}
          >
            <svg viewBox="0 0 24 24" aria-hidden="true">
              <path d="M5 3h14v18H5zM9 8h6M9 12h6M9 16h3" />
            </svg>
          </button>
        )}
      </Board>
      {sheet && (
        <SheetDialog
          key={sheet.dealNumber}
          match={match}
          deal={sheet}
          seat={view.seat}
          deck={deck}
          clockRuns={timeLeft(state) < Infinity}
          onClose={() => {
            setReviewing(false);
            if (scene.sheet) skip();
          }}
        />
      )}
    </div>
  );
}

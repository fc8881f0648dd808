/** The seats' clocks. They follow the match itself, also while the board is still showing earlier moves. */

import { useEffect, useRef, useState } from "preact/hooks";
import type { TableState } from "./scene";
import { t } from "./texts";

const LOW_MS = 10_000;

const isRunning = ({ match, view }: TableState, seat: number): boolean => !match.outcome && view.toMove === seat;

/** What is left of a seat's reserve and of its turn's limit, each undefined if the seat has none. */
interface Remaining {
  reserve?: number;
  turn?: number;
}

function remaining(state: TableState, seat: number): Remaining {
  const running = isRunning(state, seat);
  const after = (ms: number) => Math.max(0, ms - (running ? Date.now() - state.turnStartedAt : 0));
  const { reserveMs, turnLimitMs } = state.match.timeControl ?? {};
  const clock = state.view.clocksMs[seat];
  return {
    reserve: reserveMs && clock !== undefined ? after(clock) : undefined,
    turn: running && turnLimitMs ? after(turnLimitMs) : undefined,
  };
}

const viewersTime = (state: TableState): Remaining =>
  state.view.seat !== undefined && isRunning(state, state.view.seat) ? remaining(state, state.view.seat) : {};

/** The milliseconds within which the viewer must move. Infinity unless it is their turn and it is timed. */
export function timeLeft(state: TableState): number {
  const { reserve = Infinity, turn = Infinity } = viewersTime(state);
  return Math.min(reserve, turn);
}

/** How much of the viewer's time, in milliseconds, animations may use up in one turn. */
export function timeToSpare(state: TableState): number {
  const { reserve = Infinity, turn = Infinity } = viewersTime(state);
  const increment = state.match.timeControl?.incrementMs ?? 0;
  // The reserve has to last for the whole match.
  return Math.min(reserve / 100 + increment / 2, Math.min(reserve, turn) / 5);
}

function formatted(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const padded = (count: number) => String(count).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`;
}

/** A `stopped` clock keeps showing the time at which it was stopped. */
export function Clock({ state, seat, stopped }: { state: TableState; seat: number; stopped?: boolean }) {
  const [, tick] = useState(0);
  const shown = useRef<Remaining | undefined>(undefined);
  if (!stopped || !shown.current) shown.current = remaining(state, seat);
  const running = isRunning(state, seat) && !stopped && Boolean(state.match.timeControl);
  useEffect(() => {
    if (!running) return;
    const timer = setInterval(() => tick(Date.now()), 250);
    return () => clearInterval(timer);
  }, [running]);

  const time = (label: string, kind: string, ms?: number) =>
    ms !== undefined && (
      <span class={`t-clock ${kind}`} role="timer" aria-label={label} data-low={ms < LOW_MS || undefined}>
        {formatted(ms)}
      </span>
    );
  return (
    <>
      {time(t().timeLeft, "", shown.current.reserve)}
      {time(t().turnLimit, "t-turn-limit", shown.current.turn)}
    </>
  );
}

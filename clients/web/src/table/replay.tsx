/** Steps through a finished match with all hands shown. Its owner keeps the position, so that it can be in a link. */

import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Replay as ReplayMessage } from "../gen/scopa/v1/replay_pb";
import { Board } from "./board";
import type { Deck } from "./cards";
import { type Position, positionsOf } from "./replay-positions";
import { ScoreSheet } from "./score-sheet";
import { t } from "./texts";
import "./replay.css";

interface Props {
  replay: ReplayMessage;
  /** From 0. One that is out of range shows the nearest. */
  position: number;
  onPosition: (position: number) => void;
  deck: Deck;
  /** The seat that is drawn at the bottom. */
  seat?: number;
}

function caption({ scene, move, moves }: Position): string {
  const within = scene.sheet ? t().lastSheet.toLowerCase() : move ? t().moveOf(move, moves) : t().asDealt;
  return `${t().deal(scene.view.dealNumber)}, ${within}`;
}

/** The replay takes keys while it has the focus, or is in sight and no field or other dialog has the focus. */
function isMeantFor(replay: HTMLElement, event: KeyboardEvent): boolean {
  if (event.altKey || event.ctrlKey || event.metaKey) return false;
  const focused = event.target as Element;
  if (replay.contains(focused)) return true;
  const owner = focused.closest("input, select, textarea, dialog");
  const { top, height } = replay.getBoundingClientRect();
  const middle = top + height / 2;
  return middle > 0 && middle < innerHeight && (!owner || owner.contains(replay));
}

export function Replay({ replay, position, onPosition, deck, seat = 0 }: Props) {
  const positions = useMemo(() => positionsOf(replay), [replay]);
  const last = positions.length - 1;
  const clamped = (index: number) => Math.max(0, Math.min(Math.trunc(index) || 0, last));
  const index = clamped(position);
  // Keys can repeat faster than the owner hands the position back.
  const latest = useRef(index);
  latest.current = index;
  const root = useRef<HTMLElement>(null);

  const dealOf = (at: number) => positions[at]?.scene.view.dealNumber;
  const dealStarts = [...positions.keys()].filter((at) => dealOf(at) !== dealOf(at - 1));
  const targets: Record<string, (from: number) => number> = {
    ArrowLeft: (from) => from - 1,
    ArrowRight: (from) => from + 1,
    PageUp: (from) => dealStarts.findLast((start) => start < from) ?? 0,
    PageDown: (from) => dealStarts.find((start) => start > from) ?? last,
    Home: () => 0,
    End: () => last,
  };

  function go(to: number) {
    if (clamped(to) === latest.current) return;
    latest.current = clamped(to);
    onPosition(latest.current);
  }

  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent) {
      const target = targets[event.key];
      if (!target || !root.current || !isMeantFor(root.current, event)) return;
      event.preventDefault();
      go(target(latest.current));
    }
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  });

  const [current, { match }] = [positions[index], replay];
  if (!current || !match) return <p class="t-no-replay">{t().notStarted}</p>;
  const { scene } = current;

  function button(label: string, key: string, icon: string) {
    const to = clamped(targets[key]?.(index) ?? index);
    return (
      <button
        type="button"
        class="t-icon"
        aria-label={label}
        title={label}
        aria-keyshortcuts={key}
        aria-disabled={to === index}
        onClick={() => go(to)}
      >
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <path d={icon} />
        </svg>
      </button>
    );
  }

  return (
    <section ref={root} class="t-replay" aria-label={t().replay} data-position={index}>
      <Board match={match} scene={scene} deck={deck} nearSeat={seat} />
      {scene.sheet && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it can scroll, so the keyboard must reach it
        <section class="t-replay-sheet paper" aria-label={t().lastSheet} tabIndex={0}>
          <ScoreSheet match={match} deal={scene.sheet} deck={deck} />
        </section>
      )}
      <div class="t-controls">
        {button(t().previousDeal, "PageUp", "M6 5v14M18 5l-8 7 8 7z")}
        {button(t().previousMove, "ArrowLeft", "M15 5l-7 7 7 7")}
        <div class="t-scrubber">
          <p role="status">{caption(current)}</p>
          <input
            type="range"
            max={last}
            value={index}
            aria-label={t().position}
            aria-valuetext={caption(current)}
            onInput={(event) => go(event.currentTarget.valueAsNumber)}
          />
        </div>
        {button(t().nextMove, "ArrowRight", "M9 5l7 7-7 7")}
        {button(t().nextDeal, "PageDown", "M18 5v14M6 5l8 7-8 7z")}
      </div>
    </section>
  );
}

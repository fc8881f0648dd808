/** Shows a match's events one frame at a time, however quickly they arrive. */

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { timeLeft, timeToSpare } from "./clock";
import { type Frame, framesOfAll, MS, type Scene, sceneOf, type TableState } from "./scene";

/** A backlog is sped up to take at most this long. It leaves five quick bots their normal pace. */
const LONGEST_BACKLOG_MS = 8000;
/** With more frames waiting than this, the table goes straight to the present. */
const MOST_FRAMES = 40;
/** The part of the viewer's remaining time that a score sheet may use up. They can open it again. */
const SHEET_SHARE = 0.1;

interface Queue {
  /** The state whose events are all in the frames. */
  state: TableState;
  frame: Frame;
  waiting: Frame[];
}

export interface Playback {
  scene: Scene;
  /** How long the scene will be shown for, if another follows it. */
  ms: number;
  /** The scene is the present position. */
  caughtUp: boolean;
  /** Goes on to the next score sheet or, without one, to the present. */
  skip: () => void;
}

const still = (scene: Scene): Frame => ({ scene: { view: scene.view, actions: scene.actions }, ms: 0 });
const isSheet = (frame: Frame): boolean => Boolean(frame.scene.sheet);

function showing(state: TableState, frames: Frame[], last: Frame): Queue {
  const [frame = still(last.scene), ...waiting] = frames;
  // A frame that takes no time is only worth drawing if it is the last.
  return frame.ms || !waiting.length ? { state, frame, waiting } : showing(state, waiting, frame);
}

function extended(queue: Queue, state: TableState): Queue {
  const seen = queue.state.sequence;
  if (state.sequence === seen) return queue;
  const events = state.events.filter((event) => event.sequence > seen);
  const frames = [...(queue.frame.ms ? [queue.frame] : []), ...queue.waiting];
  if (events[0]?.sequence === seen + 1) {
    frames.push(...framesOfAll(state.match, (frames.at(-1) ?? queue.frame).scene, events));
    if (frames.length <= MOST_FRAMES) return showing(state, frames, queue.frame);
  }
  // Of all that was missed, only the latest score sheet is still shown.
  const present = still(sceneOf(state));
  const sheet = state.deals.at(-1);
  const unseen = sheet && (frames.some(isSheet) || state.deals.length > queue.state.deals.length);
  return showing(state, unseen ? [{ scene: { ...present.scene, sheet }, ms: MS.sheet }] : [], present);
}

const advanced = (queue: Queue): Queue => showing(queue.state, queue.waiting, queue.frame);

function skipped({ state, frame, waiting }: Queue): Queue {
  const sheet = waiting.findIndex(isSheet);
  return showing(state, sheet < 0 ? [] : waiting.slice(sheet), waiting.at(-1) ?? frame);
}

/** A player's score sheet stays until they close it, unless their clock runs. */
function sheetDuration(state: TableState): number {
  if (state.view.seat === undefined) return MS.sheet;
  const left = timeLeft(state);
  return left === Infinity ? left : Math.min(left * SHEET_SHARE, MS.sheet);
}

/** The current frame's part of the time that is left for the whole backlog. */
function pacedDuration({ frame, waiting }: Queue, state: TableState, spent: number): number {
  const backlog = [frame, ...waiting].reduce((sum, each) => sum + (isSheet(each) ? 0 : each.ms), 0);
  const allowed = Math.min(LONGEST_BACKLOG_MS, timeToSpare(state)) - spent;
  return frame.ms && frame.ms * Math.max(0, Math.min(1, allowed / backlog));
}

export function usePlayback(state: TableState): Playback {
  const [stored, setQueue] = useState(() => showing(state, [], still(sceneOf(state))));
  const queue = extended(stored, state);
  useLayoutEffect(() => setQueue(queue), [state.sequence]);

  const { frame } = queue;
  const backlogStart = useMemo(() => Date.now(), [state.sequence, isSheet(frame)]);
  const ms = isSheet(frame) ? sheetDuration(state) : pacedDuration(queue, state, Date.now() - backlogStart);
  const timed = frame.ms > 0 && ms < Infinity;
  useLayoutEffect(() => {
    if (!timed) return;
    const timer = setTimeout(() => setQueue((now) => (now.frame === frame ? advanced(now) : now)), ms);
    return () => clearTimeout(timer);
  }, [frame, timed]);

  return {
    scene: frame.scene,
    ms,
    caughtUp: frame.ms === 0,
    skip: () => setQueue((now) => (now.frame !== frame ? now : isSheet(frame) ? advanced(now) : skipped(now))),
  };
}

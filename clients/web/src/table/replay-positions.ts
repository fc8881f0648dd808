/** The positions that a replay steps through. */

import type { Match, View } from "../gen/scopa/v1/match_pb";
import type { Replay, ReplayDeal, ReplayStep } from "../gen/scopa/v1/replay_pb";
import { framesOfAll, type Scene } from "./scene";

export interface Position {
  scene: Scene;
  /** How many moves of its deal have been made, and how many the deal has. */
  move: number;
  moves: number;
}

const openHanded = ({ view, hands }: ReplayStep): View | undefined => view && { ...view, shownHands: hands };

/** A declaration is not: the position with the new hands shows it. */
const isWorthAStep = ({ acting, actions, sheet }: Scene): boolean =>
  Boolean(sheet || (acting && actions.at(-1)?.kind !== "declaration"));

/**
 * The deal as dealt, then each action while it is under way, so that what it takes is still to be seen, and
 * last the score sheet. New hands get a position of their own, before any of their cards is played.
 */
function positionsOfDeal(match: Match, { steps }: ReplayDeal): Position[] {
  const positions: Position[] = [];
  let scene: Scene | undefined;
  for (const [move, step] of steps.entries()) {
    const view = openHanded(step);
    if (!view) continue;
    const frames = framesOfAll(match, scene ?? { view, actions: [] }, step.events);
    const shown = frames.map((frame) => frame.scene).filter(isWorthAStep);
    // An opening capture is shown with the hands, which no event has.
    if (!scene && shown[0]) shown[0] = { ...shown[0], view: { ...shown[0].view, shownHands: step.hands } };
    const newHands = !scene || view.stockSize < scene.view.stockSize;
    const stoppedEarly = move === steps.length - 1 && !shown.at(-1)?.sheet;
    scene = { view, actions: frames.at(-1)?.scene.actions ?? [] };
    if (newHands || stoppedEarly) shown.push(scene);
    // With only its own action in the log, a step back is announced like a step forward.
    for (const each of shown)
      positions.push({ scene: { ...each, actions: each.actions.slice(-1) }, move, moves: steps.length - 1 });
  }
  return positions;
}

export const positionsOf = ({ match, deals }: Replay): Position[] =>
  match ? deals.flatMap((deal) => positionsOfDeal(match, deal)) : [];

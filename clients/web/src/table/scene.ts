/** A scene is everything that the board shows at one moment. Events turn one scene into the next few. */

import { create } from "@bufbuild/protobuf";
import { type Card, type Cards, CardsSchema } from "../gen/scopa/v1/cards_pb";
import type { DealEnded, Event, MovePlayed } from "../gen/scopa/v1/events_pb";
import { type Match, type View, ViewSchema } from "../gen/scopa/v1/match_pb";
import { without } from "./cards";
import { sideOf } from "./names";

/** A match as its viewer knows it now. */
export interface TableState {
  match: Match;
  /** Of the last Snapshot or TurnStarted. */
  view: View;
  /** Of the last event that this state includes. */
  sequence: number;
  /** The latest events, in order. */
  events: readonly Event[];
  deals: readonly DealEnded[];
  awaySeats: readonly number[];
  /** `Date.now()` when the turn began. */
  turnStartedAt: number;
  /** Snapshot.last_move. */
  lastMove?: MovePlayed;
}

/** Something that a seat or a side did with cards. */
export interface Action {
  kind: "move" | "opening" | "declaration" | "leftovers";
  /** For leftovers, any seat of the side that got them. */
  seat: number;
  /** The card of a move. */
  played?: Card;
  /** Those that were taken or declared. */
  cards: readonly Card[];
  sweeps?: number;
  points?: number;
  automatic?: boolean;
}

export interface Scene {
  view: View;
  /** The latest few, in order. */
  actions: readonly Action[];
  /** The last of the actions is under way: the cards that it takes are still on the table. */
  acting?: boolean;
  sheet?: DealEnded;
}

/** A scene, and how many milliseconds to show it for. */
export interface Frame {
  scene: Scene;
  ms: number;
}

export const MS = { deal: 700, trail: 650, capture: 1100, collect: 450, sweep: 1900, notice: 2000, sheet: 10_000 };
const ACTIONS_KEPT = 8;

const moveAction = ({ seat, move, sweep, automatic }: MovePlayed): Action => ({
  kind: "move",
  seat,
  played: move?.card,
  cards: move?.captures ?? [],
  sweeps: Number(sweep),
  automatic,
});

const cardList = (cards: Card[]): Cards => create(CardsSchema, { cards });

/** Shows the action with its cards on the table, and then those cards in the pile. */
function captureFrames(match: Match, { view, actions }: Scene, action: Action): Frame[] {
  const side = sideOf(match, action.seat);
  const won = action.played ? [action.played, ...action.cards] : action.cards;
  const after: View = {
    ...view,
    table: without(view.table, action.cards),
    piles: view.piles.map((pile, i) => (i === side ? cardList([...pile.cards, ...won]) : pile)),
    sweeps: view.sweeps.map((count, i) => (i === side ? count + (action.sweeps ?? 0) : count)),
  };
  return [
    { scene: { view, actions, acting: true }, ms: action.sweeps ? MS.sweep : MS.capture },
    { scene: { view: after, actions }, ms: MS.collect },
  ];
}

/** The frames that show an event. They only move the cards that the event names. */
function framesOf(match: Match, scene: Scene, { kind }: Event): Frame[] {
  const view: View = { ...scene.view, legalMoves: [] };
  const adding = (action: Action) => [...scene.actions.slice(1 - ACTIONS_KEPT), action];
  const capture = (action: Action, changes: Partial<View>) =>
    captureFrames(match, { view: { ...view, ...changes }, actions: adding(action) }, action);

  switch (kind.case) {
    case "turnStarted":
      return [{ scene: { view: kind.value.view ?? view, actions: scene.actions }, ms: 0 }];
    case "dealStarted": {
      const { dealNumber, dealer, table } = kind.value;
      const dealt = create(ViewSchema, {
        seat: view.seat,
        turn: view.turn,
        totals: view.totals,
        dealNumber,
        dealer,
        table,
        stockSize: 40 - table.length,
        piles: view.piles.map(() => ({})),
        sweeps: view.sweeps.map(() => 0),
      });
      return [{ scene: { view: dealt, actions: [] }, ms: MS.deal }];
    }
    case "movePlayed": {
      const action = moveAction(kind.value);
      const played = action.played ? [action.played] : [];
      const hands = {
        hand: without(view.hand, played),
        handSizes: view.handSizes.map((size, seat) => (seat === action.seat ? size - 1 : size)),
        shownHands: view.shownHands.map(({ cards }) => cardList(without(cards, played))),
      };
      if (action.cards.length) return capture(action, hands);
      const table = [...view.table, ...played].sort((a, b) => a - b);
      return [{ scene: { view: { ...view, ...hands, table }, actions: adding(action), acting: true }, ms: MS.trail }];
    }
    case "openingCaptured": {
      const { seat, cards, sweeps, wildValue } = kind.value;
      return capture({ kind: "opening", seat, cards, sweeps }, { wildValue });
    }
    case "handDeclared": {
      const { seat, cards, points, wildValue } = kind.value;
      const declared: View = {
        ...view,
        hand: seat === view.seat ? cards : view.hand,
        shownHands: match.seats.map((_, i) => cardList(i === seat ? cards : (view.shownHands[i]?.cards ?? []))),
        declarations: [...view.declarations, kind.value],
        wildValue: wildValue ?? view.wildValue,
      };
      const actions = adding({ kind: "declaration", seat, cards, points });
      return [{ scene: { view: declared, actions, acting: true }, ms: MS.notice }];
    }
    case "dealEnded": {
      const { leftovers: cards, leftoversSide, totals } = kind.value;
      const seat = match.seats.findIndex(({ side }) => side === leftoversSide);
      const frames = seat < 0 ? [] : capture({ kind: "leftovers", seat, cards }, { toMove: undefined });
      const last = frames.at(-1)?.scene ?? { view, actions: scene.actions };
      const scored = { ...last, view: { ...last.view, toMove: undefined, totals }, sheet: kind.value };
      return [...frames, { scene: scored, ms: MS.sheet }];
    }
    case "matchEnded":
      return [{ scene: { view: { ...view, toMove: undefined }, actions: scene.actions }, ms: 0 }];
    default:
      return [];
  }
}

/** The frames of several events, each starting from the scene that the one before left. */
export function framesOfAll(match: Match, scene: Scene, events: readonly Event[]): Frame[] {
  const frames: Frame[] = [];
  for (const event of events) frames.push(...framesOf(match, frames.at(-1)?.scene ?? scene, event));
  return frames;
}

/** The scene of a state, for when there is no earlier scene to go on from. */
export function sceneOf({ match, view, events, lastMove }: TableState): Scene {
  const turnStart = events.findLastIndex(({ kind }) => kind.case === "turnStarted") + 1;
  const moves = events.slice(0, turnStart).flatMap(({ kind }) => (kind.case === "movePlayed" ? [kind.value] : []));
  const move = moves.at(-1) ?? lastMove;
  const actions: Action[] = [];
  if (!view.plays.length) {
    if (view.opening) actions.push({ ...view.opening, kind: "opening" });
    for (const declaration of view.declarations) actions.push({ ...declaration, kind: "declaration" });
  } else if (move) actions.push(moveAction(move));
  const last = framesOfAll(match, { view, actions }, events.slice(turnStart)).at(-1)?.scene;
  return last ? { view: last.view, actions: last.actions } : { view, actions };
}

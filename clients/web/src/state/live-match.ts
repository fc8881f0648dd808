// A match as the page knows it: a snapshot, with the updates since then applied. These functions are pure.

import type { DealEnded, Event, MovePlayed, Snapshot, Update } from "../gen/scopa/v1/events_pb";
import { type Match, MatchStatus, type Seat, type View } from "../gen/scopa/v1/match_pb";

/** The table animates recent events, and needs no older ones. */
const EVENTS_KEPT = 200;

export interface LiveMatch {
  match: Match;
  /** Unset until the match starts. */
  view: View | undefined;
  sequence: number;
  events: readonly Event[];
  deals: readonly DealEnded[];
  lastMove: MovePlayed | undefined;
  awaySeats: readonly number[];
  turnStartedAt: number;
}

export function matchIdOf({ kind }: Update): string | undefined {
  return kind.case === "snapshot" ? kind.value.match?.id : kind.value?.matchId;
}

export function applyUpdate(known: LiveMatch | undefined, { kind }: Update, now: number): LiveMatch | undefined {
  switch (kind.case) {
    case "snapshot":
      return applySnapshot(known, kind.value, now);
    case "event":
      return known && applyEvent(known, kind.value, now);
    case "presence":
      return known && { ...known, awaySeats: kind.value.awaySeats };
    default:
      return known;
  }
}

/** A call's answer and the stream can overtake each other, so an older snapshot changes nothing. */
export function applySnapshot(known: LiveMatch | undefined, snapshot: Snapshot, now: number): LiveMatch | undefined {
  const { match, view, sequence, deals, lastMove, awaySeats, turnElapsedMs } = snapshot;
  if (!match || (known && sequence < known.sequence)) return known;
  const events = known?.sequence === sequence ? known.events : [];
  return { match, view, sequence, events, deals, lastMove, awaySeats, turnStartedAt: now - turnElapsedMs };
}

function applyEvent(known: LiveMatch, event: Event, now: number): LiveMatch {
  if (event.sequence <= known.sequence) return known;
  const events = [...known.events, event].slice(-EVENTS_KEPT);
  return { ...known, sequence: event.sequence, events, ...changesBy(event, known, now) };
}

function changesBy({ kind }: Event, { match, deals }: LiveMatch, now: number): Partial<LiveMatch> {
  switch (kind.case) {
    case "playerJoined":
    case "playerInvited": {
      const { seat, player, displayName } = kind.value;
      return { match: withSeat(match, seat, { player, displayName, joined: kind.case === "playerJoined" }) };
    }
    case "playerLeft":
      return { match: withSeat(match, kind.value.seat, { player: "", displayName: "", joined: false }) };
    case "matchStarted":
      return { match: { ...match, status: MatchStatus.PLAYING } };
    case "turnStarted":
      return { view: kind.value.view, turnStartedAt: now };
    case "movePlayed":
      return { lastMove: kind.value };
    case "dealEnded":
      return { deals: [...deals, kind.value] };
    case "matchEnded":
      return { match: { ...match, status: MatchStatus.FINISHED, outcome: kind.value.outcome }, awaySeats: [] };
    default:
      return {};
  }
}

function withSeat(match: Match, index: number, changes: Pick<Seat, "player" | "displayName" | "joined">): Match {
  return { ...match, seats: match.seats.map((seat, each) => (each === index ? { ...seat, ...changes } : seat)) };
}

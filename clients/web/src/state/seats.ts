// The player's place in a match.

import { type Match, MatchStatus, type Seat } from "../gen/scopa/v1/match_pb";
import type { LiveMatch } from "./live-match";
import { player } from "./player";

export function isMine(seat: Seat): boolean {
  return seat.player === player.value?.name;
}

export function isOpen(seat: Seat): boolean {
  return seat.player === "";
}

/** Unset for a spectator. */
export function mySeat(match: Match): Seat | undefined {
  return match.seats.find(isMine);
}

export function isInvited(match: Match): boolean {
  return match.status === MatchStatus.WAITING && match.seats.some((seat) => isMine(seat) && !seat.joined);
}

export function isMyTurn({ match, view }: LiveMatch): boolean {
  return match.status === MatchStatus.PLAYING && (view?.legalMoves.length ?? 0) > 0;
}

/** The match is waiting for the player's move or answer. */
export function needsMe(live: LiveMatch): boolean {
  return isMyTurn(live) || isInvited(live.match);
}

/** It needs the player soon: somebody awaits an answer, or a clock is running. */
export function isUrgent(live: LiveMatch): boolean {
  return isInvited(live.match) || (isMyTurn(live) && live.match.timeControl !== undefined);
}

/** 0, 1 and so on, for each side. */
export function sidesOf(match: Match): number[] {
  return [...new Set(match.seats.map((seat) => seat.side))];
}

export function hasTeams(match: Match): boolean {
  return match.seats.length > sidesOf(match).length;
}

/** The player created the match, and so may give its open seats away. */
export function isHost(match: Match): boolean {
  return !match.fromQueue && !match.rematchOf && !match.ladderId && match.seats[0] === mySeat(match);
}

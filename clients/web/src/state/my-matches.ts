// The matches that the player sits in or is invited to, kept current by one Play stream.

import { batch, signal } from "@preact/signals";
import { keepStreaming } from "../api/keep-streaming";
import { play } from "../api/play-socket";
import { games } from "../api/services";
import type { Snapshot } from "../gen/scopa/v1/events_pb";
import type { PlayResponse } from "../gen/scopa/v1/game_service_pb";
import { applySnapshot, applyUpdate, type LiveMatch, matchIdOf } from "./live-match";

/** By id. A match that ends stays until the page is closed. */
export const myMatches = signal<ReadonlyMap<string, LiveMatch>>(new Map());

export function unfinishedMatches(): LiveMatch[] {
  return [...myMatches.value.values()].filter(({ match }) => !match.outcome);
}

/** Takes in the snapshot that a call answered with, and gives its match's id. */
export function keepSnapshot({ snapshot }: { snapshot?: Snapshot | undefined }): string {
  const id = snapshot?.match?.id ?? "";
  if (snapshot) change(id, (known) => applySnapshot(known, snapshot, Date.now()));
  return id;
}

export function followMyMatches(me: string, stop: AbortSignal): Promise<void> {
  return keepStreaming((heard, signal) => {
    let resumed: LiveMatch[] = [];

    // Cursors bring the moves that were missed, and the end of a match that ended meanwhile.
    function firstRequest() {
      resumed = unfinishedMatches();
      const resume = resumed.map(({ match, sequence }) => ({ matchId: match.id, afterSequence: sequence }));
      return { resume, allRules: true };
    }

    function receive(response: PlayResponse) {
      heard(response.heartbeat);
      batch(() => {
        for (const each of resumed) catchUp(each, signal);
        resumed = [];
        applyResponse(response, me);
      });
    }
    return play(firstRequest, receive, signal);
  }, stop);
}

/** A resumed stream starts with nobody away, and only a snapshot tells how much of a turn's time has gone. */
function catchUp({ match }: LiveMatch, signal: AbortSignal): void {
  change(match.id, (known) => known && { ...known, awaySeats: [] });
  // If the call is refused, so is the stream or the cursor, and that is handled there.
  if (match.timeControl) games.getMatch({ matchId: match.id }, { signal }).then(keepSnapshot, () => {});
}

function applyResponse({ replies, updates }: PlayResponse, me: string): void {
  // The page sends no commands, so each reply refuses a cursor. If its match still exists, a snapshot follows.
  for (const { matchId } of replies) change(matchId, () => undefined);
  for (const update of updates) {
    change(matchIdOf(update) ?? "", (known) => {
      const next = applyUpdate(known, update, Date.now());
      return next?.match.seats.some((seat) => seat.player === me) ? next : undefined;
    });
  }
}

function change(id: string, update: (known: LiveMatch | undefined) => LiveMatch | undefined): void {
  const matches = new Map(myMatches.value);
  const next = update(matches.get(id));
  if (next) matches.set(id, next);
  else matches.delete(id);
  myMatches.value = matches;
}

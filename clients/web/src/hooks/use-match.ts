// Follows any match: the player's own, or one that they watch.

import { useEffect, useState } from "preact/hooks";
import { keepStreaming } from "../api/keep-streaming";
import { games } from "../api/services";
import { visible } from "../browser/attention";
import { applyUpdate, type LiveMatch } from "../state/live-match";
import { myMatches } from "../state/my-matches";

export function useMatch(matchId: string): { live: LiveMatch | undefined; error: unknown } {
  const [watched, setWatched] = useState<LiveMatch>();
  const [error, setError] = useState<unknown>();
  const mine = myMatches.value.get(matchId);
  // A hidden tab gives its stream up, because each holds one of the browser's six connections to the server.
  const watching = !mine && visible.value;

  useEffect(() => {
    if (!watching) return;
    const stop = new AbortController();
    setError(undefined);
    keepStreaming(async (heard, signal) => {
      for await (const { heartbeat, updates } of games.watchMatch({ matchId }, { signal })) {
        heard(heartbeat);
        for (const update of updates) setWatched((known) => applyUpdate(known, update, Date.now()));
      }
    }, stop.signal).catch(setError);
    return () => stop.abort();
  }, [matchId, watching]);

  return mine ? { live: mine, error: undefined } : { live: watched, error };
}

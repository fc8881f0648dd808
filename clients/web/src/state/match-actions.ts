// The ways into and out of a match.

import { games, newRequestId } from "../api/services";
import { gameChoices } from "./game-choices";
import { keepSnapshot } from "./my-matches";
import { ensurePlayer } from "./player";
import { openMatch } from "./route";
import { server } from "./server";

export const OPPONENTS = ["bots", "friends", "table", "queue"] as const;

export type Opponents = (typeof OPPONENTS)[number];

/** Starts a match of the chosen kind, and opens it. */
export async function startMatch(opponents: Opponents, signal: AbortSignal): Promise<void> {
  await ensurePlayer(signal);
  const { rules, timeControl, bot } = gameChoices.value;
  const { preset, target, napola, reBello } = rules;
  const request = { requestId: newRequestId(), rules: { preset, target, napola, reBello }, timeControl };
  if (opponents === "queue") return openMatch(keepSnapshot(await games.findMatch(request, { signal })));

  const waitTimeoutMs = server.value.limits?.maxWaitTimeoutMs;
  const terms = {
    bots: { invitees: Array(rules.seats - 1).fill(bot) },
    friends: { unlisted: true, waitTimeoutMs },
    table: { waitTimeoutMs },
  }[opponents];
  openMatch(keepSnapshot(await games.createMatch({ ...request, ...terms }, { signal })));
}

/** Accepts an invitation, or takes an open seat. */
export async function joinMatch(matchId: string, signal: AbortSignal, seat?: number): Promise<void> {
  await ensurePlayer(signal);
  keepSnapshot(await games.joinMatch({ matchId, seat }, { signal }));
}

/** Offers or accepts a rematch, and opens it. */
export async function rematch(matchId: string, signal: AbortSignal): Promise<void> {
  const response = await games.rematch({ matchId }, { signal });
  const next = response.snapshot?.match;
  // A match has only one rematch. If that was declined or played already, ask for the rematch of that one.
  if (next?.outcome) return rematch(next.id, signal);
  openMatch(keepSnapshot(response));
}

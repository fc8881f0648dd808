// Who is playing. A visitor becomes a guest player at their first match, without a form.

import { effect, signal, untracked } from "@preact/signals";
import { games, newRequestId } from "../api/services";
import { guestToken, token } from "../api/token";
import type { GetCallerResponse } from "../gen/scopa/v1/game_service_pb";
import { followMyMatches, myMatches } from "./my-matches";

export const player = signal<GetCallerResponse | undefined>(undefined);

/** Why the server refuses the token, if it does. */
export const tokenRefusal = signal<unknown>(undefined);

/** A display name that has been typed and not yet sent. */
export const typedName = signal<string | undefined>(undefined);

let identified: Promise<void>;

/** Follows the token's player and their matches, anew whenever it changes. Resolves once the first is known. */
export function followPlayer(): Promise<void> {
  effect(() => {
    const hasToken = token.value !== undefined;
    const session = new AbortController();
    player.value = tokenRefusal.value = undefined;
    myMatches.value = new Map();
    identified = hasToken ? untracked(() => identify(session.signal)) : Promise.resolve();
    return () => session.abort();
  });
  return identified;
}

async function identify(signal: AbortSignal): Promise<void> {
  function showRefusal(error: unknown) {
    if (!signal.aborted) tokenRefusal.value = error;
  }
  try {
    player.value = await games.getCaller({}, { signal });
    followMyMatches(player.value.name, signal).catch(showRefusal);
  } catch (error) {
    showRefusal(error);
  }
}

/** Registers a guest if there is no player yet, and sends the name that was typed. */
export async function ensurePlayer(signal: AbortSignal): Promise<void> {
  const displayName = typedName.value;
  if (!token.value) {
    const guest = await games.register({ makeUpName: true, displayName, requestId: newRequestId() }, { signal });
    guestToken.set(guestToken.value ?? guest.token); // another tab may have registered meanwhile
  }
  await identified;
  if (player.value && displayName !== undefined && displayName !== player.value.displayName) {
    const changed = await games.changeDisplayName({ displayName }, { signal });
    player.value = { ...player.value, displayName: changed.displayName };
  }
  if (typedName.value === displayName) typedName.value = undefined;
}

// Runs what a button asks of the server.

import { useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";

export interface Action {
  /** Does nothing while an earlier run is under way, so a double tap acts once. */
  run(work: (signal: AbortSignal) => Promise<unknown>): Promise<void>;
  busy: boolean;
  error: unknown;
}

/** The work is aborted when the component goes away. */
export function useAction(): Action {
  const busy = useSignal(false);
  const error = useSignal<unknown>(undefined);
  const lifetime = useMemo(() => new AbortController(), []);
  useEffect(() => () => lifetime.abort(), [lifetime]);

  async function run(work: (signal: AbortSignal) => Promise<unknown>) {
    if (busy.value) return;
    busy.value = true;
    error.value = undefined;
    try {
      await work(lifetime.signal);
    } catch (failure) {
      error.value = failure;
    } finally {
      busy.value = false;
    }
  }
  return { run, busy: busy.value, error: error.value };
}

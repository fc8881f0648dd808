// Fetches something for a screen, and can keep it current.

import { useEffect, useState } from "preact/hooks";
import { visible } from "../browser/attention";

const REFRESH_MS = 2000;

export interface Loaded<Value> {
  value?: Value | undefined;
  error?: unknown;
}

/**
 * Loads once and, if `live`, again every two seconds while the page is visible.
 * To load something else, change the component's key.
 */
export function useLoaded<Value>(load: (signal: AbortSignal) => Promise<Value>, live = false): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value>>({});

  useEffect(() => {
    const stop = new AbortController();
    let timer: number | undefined;

    async function refresh(first: boolean) {
      try {
        if (first || visible.value) setLoaded({ value: await load(stop.signal) });
      } catch (error) {
        if (!stop.signal.aborted) setLoaded(({ value }) => ({ value, error }));
      }
      if (live && !stop.signal.aborted) timer = setTimeout(refresh, REFRESH_MS, false);
    }
    refresh(true);
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [live]);

  return loaded;
}

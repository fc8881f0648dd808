// Keeps a stream open through lost networks, sleeping phones and server restarts.

import type { Heartbeat } from "../gen/scopa/v1/events_pb";
import { isFinal } from "./errors";
import { Retries } from "./retry";

const OPENING_TIMEOUT_MS = 10_000;
const MISSED_HEARTBEATS = 3;

/** Opens the stream once, and reports each message to `heard`. It settles when the stream ends. */
type Open = (heard: (heartbeat: Heartbeat | undefined) => void, signal: AbortSignal) => Promise<void>;

/** Resolves when the stream ends well or `stop` is aborted, and rejects when the server refuses it for good. */
export async function keepStreaming(open: Open, stop: AbortSignal): Promise<void> {
  const retries = new Retries();
  try {
    while (!stop.aborted) {
      try {
        return await streamWhileAlive(open, () => retries.reset(), stop);
      } catch (error) {
        if (stop.aborted) return;
        if (isFinal(error)) throw error;
        await retries.wait(error);
      }
    }
  } finally {
    retries.reset();
  }
}

/** Runs the stream once, and aborts it as soon as its connection is likely to be dead. */
async function streamWhileAlive(open: Open, onMessage: () => void, stop: AbortSignal): Promise<void> {
  const attempt = new AbortController();
  const abort = () => attempt.abort();
  let watchdog = setTimeout(abort, OPENING_TIMEOUT_MS);
  let intervalMs = OPENING_TIMEOUT_MS;
  let heardAt = Date.now();

  function heard(heartbeat: Heartbeat | undefined) {
    intervalMs = heartbeat?.intervalMs ?? intervalMs;
    heardAt = Date.now();
    clearTimeout(watchdog);
    watchdog = setTimeout(abort, MISSED_HEARTBEATS * intervalMs);
    onMessage();
  }

  // Timers stand still while a phone sleeps. So when it wakes, one missed heartbeat is enough.
  function checkAfterSleep() {
    if (!document.hidden && Date.now() - heardAt > intervalMs) abort();
  }

  const { signal } = attempt;
  stop.addEventListener("abort", abort, { signal });
  window.addEventListener("offline", abort, { signal });
  document.addEventListener("visibilitychange", checkAfterSleep, { signal });
  try {
    await open(heard, signal);
  } finally {
    clearTimeout(watchdog);
    abort();
  }
}

// Tries again until the server answers, and tells the page meanwhile.

import { computed, signal } from "@preact/signals";

const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 2000;

const failing = signal<ReadonlyMap<Retries, unknown>>(new Map());

/** The latest error of some call or stream that is being tried again. Unset while all is well. */
export const connectionError = computed(() => [...failing.value.values()][0]);

/** The failures in a row of one call or stream. */
export class Retries {
  #failures = 0;

  /** Counts a failure, and waits for a random time whose range doubles with each. */
  async wait(error: unknown): Promise<void> {
    failing.value = new Map(failing.peek()).set(this, error);
    const range = Math.min(FIRST_DELAY_MS * 2 ** this.#failures++, LONGEST_DELAY_MS);
    await new Promise((resolve) => setTimeout(resolve, range * (0.5 + Math.random() / 2)));
  }

  /** The server has answered, or nobody wants its answer any more. */
  reset(): void {
    if (this.#failures > 0) failing.value = new Map([...failing.peek()].filter(([each]) => each !== this));
    this.#failures = 0;
  }
}

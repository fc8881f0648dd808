// Tries again until the server answers, and tells the page meanwhile.

import { computed, signal } from "@preact/signals";

const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 2000;

const failing = signal<readonly Retries[]>([]);

/** Some call or stream has failed, and is being tried again. */
export const reconnecting = computed(() => failing.value.length > 0);

/** The failures in a row of one call or stream. */
export class Retries {
  #failures = 0;

  /** Counts a failure, and waits for a random time whose range doubles with each. */
  async wait(): Promise<void> {
    if (this.#failures === 0) failing.value = [...failing.peek(), this];
    const range = Math.min(FIRST_DELAY_MS * 2 ** this.#failures++, LONGEST_DELAY_MS);
    await new Promise((resolve) => setTimeout(resolve, range * (0.5 + Math.random() / 2)));
  }

  /** The server has answered, or nobody wants its answer any more. */
  reset(): void {
    if (this.#failures > 0) failing.value = failing.peek().filter((each) => each !== this);
    this.#failures = 0;
  }
}

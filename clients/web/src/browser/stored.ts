// Values that outlive the page.

import { signal } from "@preact/signals";

export interface Stored {
  /** A signal's value: whatever reads it is run again when it changes. */
  readonly value: string | undefined;
  set(text: string | undefined): void;
}

/** A text that is kept in the browser's storage, and follows changes made in other tabs. */
export function stored(name: string, area: "localStorage" | "sessionStorage" = "localStorage"): Stored {
  const key = `scopa.${name}`;
  const read = () => ifAllowed(() => window[area].getItem(key)) ?? undefined;
  const current = signal(read());
  window.addEventListener("storage", (event) => {
    if (event.key === key) current.value = read();
  });
  return {
    get value() {
      return current.value;
    },
    set(text) {
      ifAllowed(() => (text === undefined ? window[area].removeItem(key) : window[area].setItem(key, text)));
      current.value = text;
    },
  };
}

/** `text` if it is one of the options. What is stored may come from another version of the page. */
export function oneOf<Option extends string>(options: readonly Option[], text: string | undefined): Option | undefined {
  return options.find((option) => option === text);
}

/** A browser that blocks storage throws. The values then last as long as the page. */
function ifAllowed<Result>(access: () => Result): Result | undefined {
  try {
    return access();
  } catch {
    return undefined;
  }
}

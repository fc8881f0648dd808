// Whether somebody is looking at the page.

import { signal } from "@preact/signals";

const ATTENTION_MS = 120_000;

export const visible = signal(!document.hidden);

/** The page is visible, and was opened, shown or touched in the last two minutes. */
export const attended = signal(false);

let timer: number | undefined;

function noticeActivity(): void {
  visible.value = attended.value = !document.hidden;
  clearTimeout(timer);
  timer = setTimeout(() => {
    attended.value = false;
  }, ATTENTION_MS);
}

for (const type of ["visibilitychange", "pointerdown", "keydown"]) document.addEventListener(type, noticeActivity);
noticeActivity();

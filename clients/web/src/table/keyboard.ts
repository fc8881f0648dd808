/** Moves the keyboard's focus among the cards, and keeps it on the table when a card leaves. */

import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** For a group of cards: the arrow keys go round those that Tab stops at. */
export function arrowKeys(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  // A held Enter key would otherwise play a card at every turn.
  if (event.repeat && event.key === "Enter") event.preventDefault();
  const step = STEPS[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  const cards = [...event.currentTarget.querySelectorAll("button")].filter((card) => card.tabIndex === 0);
  cards.at((cards.indexOf(event.target as HTMLButtonElement) + step) % cards.length)?.focus();
}

/** The focus goes to the first of these that exists. */
const FOCUS_ORDER = [".t-cloth [data-option]", ".t-hand [data-raised]", ".t-hand button", ".t-hand", ".t-cards"];

/**
 * Moves the focus to the table cards when a choice begins. Moves it to the hand when the focused element goes,
 * and when an arrow key is pressed elsewhere on the page.
 */
export function useFocusKeeping(root: RefObject<HTMLElement | null>, choosingFor: number | undefined): void {
  const before = document.activeElement;
  const wasInside = root.current?.contains(before);
  const refocus = () =>
    FOCUS_ORDER.map((selector) => root.current?.querySelector<HTMLElement>(selector))
      .find(Boolean)
      ?.focus({ preventScroll: true });

  useLayoutEffect(() => {
    function enter({ key, altKey, metaKey, target }: KeyboardEvent) {
      if (STEPS[key] && !altKey && !metaKey && !(target as Element).closest("fieldset, dialog")) refocus();
    }
    document.addEventListener("keydown", enter);
    return () => document.removeEventListener("keydown", enter);
  }, []);
  useLayoutEffect(() => {
    const now = document.activeElement;
    if (wasInside && (now === document.body || now?.matches(".t-hand:has(button)"))) refocus();
  });
  useLayoutEffect(() => {
    if (!choosingFor) return;
    refocus();
    return () => {
      // After a cancelled choice, go back to the card that it was for.
      queueMicrotask(() => {
        if (!root.current?.querySelector("[data-option]") && root.current?.contains(document.activeElement))
          root.current.querySelector<HTMLElement>(`.t-hand [data-piece="${choosingFor}"]`)?.focus();
      });
    };
  }, [choosingFor]);
}

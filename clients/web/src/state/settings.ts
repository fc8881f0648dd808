// The player's language, deck and colours.

import { computed, effect } from "@preact/signals";
import { oneOf, stored } from "../browser/stored";
import { browserLanguage, LANGUAGES, type Language, language } from "../language/language";

export const DECKS = ["italian", "french"] as const;
export const THEMES = ["system", "light", "dark"] as const;
export const LANGUAGE_CODES = Object.keys(LANGUAGES) as Language[];

export const chosen = { language: stored("language"), deck: stored("deck"), theme: stored("theme") };

export const deck = computed(() => oneOf(DECKS, chosen.deck.value) ?? "italian");
export const theme = computed(() => oneOf(THEMES, chosen.theme.value) ?? "system");

export function applySettings(): void {
  effect(() => {
    const code = oneOf(LANGUAGE_CODES, chosen.language.value) ?? browserLanguage();
    language.value = document.documentElement.lang = code;
    document.documentElement.dataset.theme = theme.value;
  });
}

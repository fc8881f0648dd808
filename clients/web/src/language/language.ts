// The page's language, and texts that follow it.

import { signal } from "@preact/signals";

/** Each language under its own name. */
export const LANGUAGES = { en: "English", it: "Italiano", hu: "Magyar" } as const;

export type Language = keyof typeof LANGUAGES;

/** The first of the browser's preferred languages that we have. */
export function browserLanguage(): Language {
  const preferred = navigator.languages.map((tag) => new Intl.Locale(tag).language);
  return preferred.find((code): code is Language => code in LANGUAGES) ?? "en";
}

export const language = signal<Language>(browserLanguage());

/**
 * Declares texts in every language. English sets the shape, so a missing or extra text in another fails `tsc`.
 * The result gives the texts of the current language. A component that calls it is redrawn when that changes.
 */
export function translated<Texts>(texts: { en: Texts } & Record<Exclude<Language, "en">, NoInfer<Texts>>): () => Texts {
  return () => texts[language.value];
}

/** "Anna, Bruno and Carla", in the current language. */
export function listed(items: readonly string[]): string {
  return new Intl.ListFormat(language.value).format(items);
}

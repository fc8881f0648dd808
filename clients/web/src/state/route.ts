// Which screen the address names. The fragment is written like a query: #history, #match=ID, #replay=ID&at=12.

import { signal } from "@preact/signals";
import { tabToken } from "../api/token";

const SCREENS = ["home", "new", "match", "replay", "tables", "ladders", "ladder", "history", "rules"] as const;

export type Screen = (typeof SCREENS)[number];

export interface Route {
  screen: Screen;
  /** What the screen shows, such as a match's id. */
  subject: string;
  parameters: URLSearchParams;
}

export const route = signal(readAddress());

window.addEventListener("hashchange", () => {
  route.value = readAddress();
});

export function href(screen: Screen, subject = ""): string {
  return subject ? `#${new URLSearchParams({ [screen]: subject })}` : `#${screen}`;
}

/** The whole address of a screen, to send to somebody. */
export function linkTo(fragment: string): string {
  return new URL(fragment, location.origin + location.pathname).href;
}

/** Opens a match. Back leads to the first page, and not to the form or the match that this one came from. */
export function openMatch(id: string): void {
  if (route.value.screen === "home") location.assign(href("match", id));
  else location.replace(href("match", id));
}

/** Also takes a backend's token out of the address, before it can be bookmarked or passed on. */
function readAddress(): Route {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const token = parameters.get("token")?.trim();
  if (token !== undefined) {
    parameters.delete("token");
    history.replaceState(null, "", `${location.pathname}${location.search}${parameters.size ? `#${parameters}` : ""}`);
    if (token) tabToken.set(token);
  }
  const screen = SCREENS.find((name) => parameters.has(name)) ?? "home";
  return { screen, subject: parameters.get(screen) ?? "", parameters };
}

// The address says which match is open, and where: #match-7, or #match-7&at=12. Everything shown follows from it.

import { signal } from "@preact/signals";
import { matches, type ReportMatch } from "./matches";

/** Browsers limit how often the address may change, and a held key steps faster than that. */
const ADDRESS_DELAY_MS = 300;

export const linkTo = (match: ReportMatch): string => `#match-${match.number}`;

function fromAddress(): { match: ReportMatch; position: number } | undefined {
  const [link, at] = location.hash.split("&at=");
  const match = matches.find((each) => linkTo(each) === link);
  // A forfeit opens where it happened, which is the last position.
  return match && { match, position: at ? Number(at) : match.forfeit ? Number.POSITIVE_INFINITY : 0 };
}

export const opened = signal(fromAddress());
let pendingWrite: number | undefined;

function followAddress() {
  clearTimeout(pendingWrite);
  opened.value = fromAddress();
}

// Unlike hashchange, this also comes for a link to the address that the page already has.
addEventListener("popstate", followAddress);

export function stepTo(match: ReportMatch, position: number) {
  opened.value = { match, position };
  clearTimeout(pendingWrite);
  pendingWrite = setTimeout(() => history.replaceState(null, "", `${linkTo(match)}&at=${position}`), ADDRESS_DELAY_MS);
}

/** It leaves the page scrolled as it was, and Back opens the match again. */
export function closeMatch() {
  history.pushState(null, "", location.pathname + location.search);
  followAddress();
}

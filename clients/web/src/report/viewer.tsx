// The replay of the match that the address names, in a dialog over the report.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Replay as ReplayMessage } from "../gen/scopa/v1/replay_pb";
import { Replay } from "../table";
import { closeMatch, linkTo, opened, stepTo } from "./address";
import { matches, type ReportMatch, replayOf } from "./matches";
import "./viewer.css";

/** The list goes round: after the last match comes the first. */
const neighbour = (match: ReportMatch, step: number): ReportMatch =>
  matches.at((matches.indexOf(match) + step) % matches.length) ?? match;

function onArrowUpOrDown(event: KeyboardEvent) {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  // The slider and a score sheet that scrolls have their own use for these keys.
  const isTaken = (event.target as Element).closest("input, .t-replay-sheet");
  if (!step || !opened.value || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  location.hash = linkTo(neighbour(opened.value.match, step));
}

export function Viewer() {
  const dialog = useRef<HTMLDialogElement>(null);
  const { match, position = 0 } = opened.value ?? {};

  useLayoutEffect(() => {
    if (!match) dialog.current?.close();
    else if (!dialog.current?.open) dialog.current?.showModal();
    const link = dialog.current?.querySelector<HTMLElement>("[aria-current]");
    link?.scrollIntoView({ block: "nearest" });
    if (document.activeElement?.closest(".viewer-list")) link?.focus();
    // The buttons of the last match's board are gone, and one of them may have had the focus.
    if (!dialog.current?.contains(document.activeElement)) dialog.current?.querySelector("h2")?.focus();
  }, [match]);

  // Escape closes the dialog by itself, and then the address has to follow.
  const onClose = () => opened.value && !dialog.current?.open && closeMatch();

  return (
    <dialog ref={dialog} id="viewer" aria-labelledby="viewer-title" onClose={onClose} onKeyDown={onArrowUpOrDown}>
      {match && (
        <>
          <Heading match={match} />
          <Board key={match.number} match={match} position={position} />
          <MatchList current={match} />
        </>
      )}
    </dialog>
  );
}

function Heading({ match }: { match: ReportMatch }) {
  const link = (label: string, step: number, sign: string) => (
    <a class="button" href={linkTo(neighbour(match, step))} aria-label={label} title={label}>
      {sign}
    </a>
  );

  return (
    <div class="viewer-heading">
      <h2 id="viewer-title" tabIndex={-1} autofocus aria-live="polite">
        <small>Match {match.number}</small> {match.title}
      </h2>
      {matches.length > 1 && link("Previous match", -1, "↑")}
      {matches.length > 1 && link("Next match", 1, "↓")}
      <button type="button" class="button" aria-label="Close" title="Close" onClick={closeMatch}>
        ✕
      </button>
      {match.reason && <p class="reason">{match.reason}</p>}
    </div>
  );
}

function Board({ match, position }: { match: ReportMatch; position: number }) {
  const [replay, setReplay] = useState<ReplayMessage>();
  useLayoutEffect(() => void replayOf(match).then(setReplay), [match]);
  return (
    <div class="viewer-board">
      {replay && (
        // The French deck has the suits that a forfeit's reason names.
        <Replay
          replay={replay}
          position={position}
          onPosition={(to) => stepTo(match, to)}
          seat={match.loserSeat}
          deck="french"
        />
      )}
    </div>
  );
}

/** Tab stops only at the current match, since there may be hundreds. The up and down arrows go to the others. */
function MatchList({ current }: { current: ReportMatch }) {
  return (
    <nav class="viewer-list match-list" aria-label="Matches">
      <ul>
        {matches.map((each) => (
          <li key={each.number}>
            <a href={linkTo(each)} aria-current={each === current || undefined} tabIndex={each === current ? 0 : -1}>
              <b>Match {each.number}</b> <span>{each.title}</span>
            </a>
          </li>
        ))}
      </ul>
    </nav>
  );
}

import { useEffect, useRef } from "preact/hooks";
import { unfinishedMatches } from "../state/my-matches";
import { route } from "../state/route";
import { isUrgent, needsMe } from "../state/seats";

/**
 * A screen's heading. It takes the focus, so that a screen reader announces the screen, and it names the tab,
 * with a dot while the player is wanted.
 */
export function Heading({ text }: { text: string }) {
  const heading = useRef<HTMLHeadingElement>(null);
  const wanted = unfinishedMatches().some((live) => (live.match.id === route.value.subject ? needsMe : isUrgent)(live));
  const mark = wanted ? "● " : "";
  useEffect(() => {
    window.scrollTo(0, 0);
    if (!document.activeElement?.closest("main, dialog")) {
      heading.current?.focus({ preventScroll: true });
    }
  }, []);
  useEffect(() => {
    document.title = `${mark}${text.startsWith("Scopa") ? text : `${text} · Scopa`}`;
  }, [mark, text]);

  return (
    <h1 ref={heading} tabIndex={-1}>
      {text}
    </h1>
  );
}

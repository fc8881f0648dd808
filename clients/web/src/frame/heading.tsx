import { useEffect, useRef } from "preact/hooks";
import { unfinishedMatches } from "../state/my-matches";
import { needsMe } from "../state/seats";

/** A screen's heading. It takes the focus, so that a screen reader announces the screen, and it names the tab. */
export function Heading({ text }: { text: string }) {
  const heading = useRef<HTMLHeadingElement>(null);
  const mark = unfinishedMatches().some(needsMe) ? "● " : "";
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

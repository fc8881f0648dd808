/** A deal's score sheet, over the table. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { ScoreSheet, type SheetProps } from "./score-sheet";
import { t } from "./texts";

export function SheetDialog({
  clockRuns,
  onClose,
  ...sheet
}: SheetProps & { clockRuns: boolean; onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class="t-dialog paper" aria-label={t().deal(sheet.deal.dealNumber)} onClose={onClose}>
      <ScoreSheet {...sheet} />
      <footer>
        <p role="alert">{clockRuns && t().clockRuns}</p>
        <button type="button" class="button primary" autofocus onClick={onClose}>
          {t().continue}
        </button>
      </footer>
    </dialog>
  );
}

import "./dialog.css";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { translated } from "../language/language";
import { IconButton } from "./icon";

interface Props {
  title: string;
  onClose: () => void;
  class?: string;
  children: ComponentChildren;
}

/** A modal dialog, open for as long as it is drawn. */
export function Dialog({ title, onClose, class: style = "", children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close(); // which gives the focus back to where it was
  }, []);

  return (
    <dialog ref={dialog} class={`dialog paper ${style}`} aria-labelledby={titleId} closedby="any" onClose={onClose}>
      <div class="title">
        <h2 id={titleId}>{title}</h2>
        <IconButton icon="close" label={t().close} onClick={onClose} />
      </div>
      <div class="stack">{children}</div>
    </dialog>
  );
}

const t = translated({ en: { close: "Close" }, it: { close: "Chiudi" }, hu: { close: "Bezárás" } });

import type { ComponentChildren } from "preact";
import type { Action } from "../hooks/use-action";

interface Props {
  action: Action;
  work: (signal: AbortSignal) => Promise<unknown>;
  class?: string;
  children: ComponentChildren;
}

/** It is never `disabled` while it works, which would take the keyboard's focus away. */
export function ActionButton({ action, work, class: style = "button", children }: Props) {
  return (
    <button type="button" class={style} aria-busy={action.busy} onClick={() => action.run(work)}>
      {children}
    </button>
  );
}

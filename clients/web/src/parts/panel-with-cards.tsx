import type { ComponentChildren } from "preact";
import { CardFan } from "./card-fan";

/** A sheet of paper with three cards peeping out from behind it, as the main part of a page. */
export function PanelWithCards({ class: style, children }: { class: string; children: ComponentChildren }) {
  return (
    <div class="peeping-cards">
      <CardFan cards={[undefined, undefined, undefined]} />
      <div class={`paper panel ${style}`}>{children}</div>
    </div>
  );
}

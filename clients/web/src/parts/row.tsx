import "./row.css";
import type { ComponentChildren } from "preact";
import { Icon } from "./icon";

interface Props {
  href: string;
  title: string;
  detail: string;
  /** A score or a status, shown at the end of the line. */
  aside?: ComponentChildren;
  /** Buttons, shown under the line. */
  children?: ComponentChildren;
}

/** An item of a `<ul class="rows">` that leads somewhere. */
export function Row({ href, title, detail, aside, children }: Props) {
  return (
    <li class="row">
      <a href={href}>
        <span>
          <strong>{title}</strong>
          <span class="hint">{detail}</span>
        </span>
        <span class="aside">{aside}</span>
        <Icon name="next" />
      </a>
      {children}
    </li>
  );
}

import "./frame.css";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Rules } from "../gen/scopa/v1/rules_pb";
import { Dialog } from "../parts/dialog";
import { Icon, IconButton } from "../parts/icon";
import { href } from "../state/route";
import { deck } from "../state/settings";
import { RulesGuide } from "../table";
import { gameName } from "../words/games";
import { Heading } from "./heading";
import { Reminder } from "./reminder";
import { SettingsButton } from "./settings";
import { t } from "./texts";

interface Props {
  title: string;
  rules: Rules;
  /** The screen's own buttons, at the end of the bar. */
  buttons: ComponentChildren;
  children: ComponentChildren;
}

/** The frame of a match or a replay: one thin bar, and the rest of the window for the cards. */
export function TablePage({ title, rules, buttons, children }: Props) {
  const [readingRules, setReadingRules] = useState(false);
  return (
    <div class="table-page">
      <header class="rail">
        <a class="icon-button" href={href("home")} aria-label={t().back} title={t().back}>
          <Icon name="back" />
        </a>
        <Heading text={title} />
        <Reminder />
        <IconButton icon="book" label={t().screens.rules} onClick={() => setReadingRules(true)} />
        <SettingsButton />
        {buttons}
      </header>
      <main>{children}</main>
      {readingRules && (
        <Dialog class="wide" title={gameName(rules.preset)} onClose={() => setReadingRules(false)}>
          <RulesGuide rules={rules} deck={deck.value} />
        </Dialog>
      )}
    </div>
  );
}

import "./frame.css";
import type { ComponentChildren } from "preact";
import { Icon, type IconName } from "../parts/icon";
import { Loading } from "../parts/loading";
import { PanelWithCards } from "../parts/panel-with-cards";
import { href, route } from "../state/route";
import { explain } from "../words/errors";
import { Heading } from "./heading";
import { Reminder } from "./reminder";
import { SettingsButton } from "./settings";
import { t } from "./texts";

const SECTIONS = [
  ["home", "cards"],
  ["tables", "table"],
  ["ladders", "cup"],
  ["history", "clock"],
  ["rules", "book"],
] as const satisfies [string, IconName][];

interface Props {
  /** Without one, the children must hold a `Heading`. */
  title?: string;
  class?: string;
  children: ComponentChildren;
}

/** The frame of every screen but the table. */
export function Page({ title, class: style = "", children }: Props) {
  const { screen } = route.value;
  const current = screen === "ladder" ? "ladders" : screen === "new" ? "home" : screen;
  return (
    <>
      <header class="rail page-rail">
        <a class="wordmark" href={href("home")}>
          Scopa
        </a>
        <nav>
          {SECTIONS.map(([section, icon]) => (
            <a key={section} href={href(section)} aria-current={section === current && "page"}>
              <Icon name={icon} />
              {t().screens[section]}
            </a>
          ))}
        </nav>
        <div class="tools">
          <Reminder />
          <SettingsButton />
        </div>
      </header>
      <main class={`page stack ${style}`}>
        {title && <Heading text={title} />}
        {children}
      </main>
    </>
  );
}

/** Stands in for a screen whose subject is still loading, or could not be loaded. */
export function PendingPage({ error }: { error: unknown }) {
  if (!error) return <Loading />;
  return (
    <Page class="narrow" title={t().nothingToShow}>
      <PanelWithCards class="empty">{explain(error)}</PanelWithCards>
      <a class="button primary" href={href("home")}>
        {t().back}
      </a>
    </Page>
  );
}

import "./new-game.css";
import { useState } from "preact/hooks";
import { oneOf } from "../../browser/stored";
import { Page } from "../../frame/page";
import { useAction } from "../../hooks/use-action";
import { Choice } from "../../parts/choice";
import { Icon } from "../../parts/icon";
import { NameField } from "../../parts/name-field";
import { Problem } from "../../parts/problem";
import { CLOCK_NAMES, CLOCKS, chosen, gameChoices } from "../../state/game-choices";
import { OPPONENTS, type Opponents, startMatch } from "../../state/match-actions";
import type { Route } from "../../state/route";
import { botsFor, mayCreateMatches, server } from "../../state/server";
import { clockName, termsOf } from "../../words/games";
import { inOneLine } from "../../words/line";
import { botLevel, botName } from "../../words/players";
import { Home } from "../home/home";
import { GameChoice, HouseRules } from "./game-choice";
import { t } from "./texts";

const ICONS = { bots: "bot", friends: "link", table: "table", queue: "search" } as const;

export function NewGame({ subject }: Route) {
  const [wanted, setWanted] = useState(subject);
  const starting = useAction();
  if (!mayCreateMatches()) return <Home />;

  const { rules, clock, timeControl, bot } = gameChoices.value;
  const bots = botsFor(rules.preset);
  const offered = OPPONENTS.filter((each) => each !== "bots" || bot);
  const opponents: Opponents = oneOf(offered, wanted) ?? (bot ? "bots" : "friends");

  function start(event: Event) {
    event.preventDefault();
    starting.run((signal) => startMatch(opponents, signal));
  }

  return (
    <Page class="new-game" title={t().title}>
      <form class="paper panel" onSubmit={start}>
        <div class="stack">
          <Choice
            legend={t().against}
            options={offered}
            value={opponents}
            label={(option) => (
              <>
                <Icon name={ICONS[option]} />
                {t().opponents[option].label}
              </>
            )}
            hint={t().opponents[opponents].hint}
            onChange={setWanted}
          />
          {opponents === "bots" ? (
            <Choice
              legend={t().level}
              options={bots}
              value={bot}
              label={botLevel}
              hint={bots.length < server.value.houseBots.length ? t().fewerBots : undefined}
              onChange={chosen.bot.set}
            />
          ) : (
            <NameField />
          )}
        </div>
        <div class="stack game">
          <GameChoice />
          <HouseRules />
        </div>
        <Choice
          class="clocks"
          legend={t().clock}
          options={CLOCK_NAMES}
          value={clock}
          label={(option) => clockName(CLOCKS[option])}
          hint={t().clocks[clock === "fast" || clock === "slow" ? "reserve" : clock]}
          onChange={chosen.clock.set}
        />
        <div class="start stack tight">
          <Problem error={starting.error} />
          <button type="submit" class="button primary large" aria-busy={starting.busy}>
            <strong>{t().opponents[opponents].start}</strong>
            <small>
              {inOneLine(termsOf({ rules }), clockName(timeControl), opponents === "bots" && bot && botName(bot))}
            </small>
          </button>
        </div>
      </form>
    </Page>
  );
}

import "./home.css";
import { Heading } from "../../frame/heading";
import { Page } from "../../frame/page";
import { Card } from "../../gen/scopa/v1/cards_pb";
import { useAction } from "../../hooks/use-action";
import { ActionButton } from "../../parts/action-button";
import { CardFan } from "../../parts/card-fan";
import { Icon, type IconName } from "../../parts/icon";
import { Problem } from "../../parts/problem";
import { gameChoices } from "../../state/game-choices";
import { startMatch } from "../../state/match-actions";
import { player } from "../../state/player";
import { href } from "../../state/route";
import { mayCreateMatches, mayPlay } from "../../state/server";
import { termsOf } from "../../words/games";
import { botName } from "../../words/players";
import { t } from "./texts";
import { UnfinishedMatches } from "./unfinished-matches";

const FAN = [Card.CARD_AC, Card.CARD_QS, Card.CARD_KH, Card.CARD_JC, Card.CARD_7D];

export function Home() {
  const name = player.value?.displayName;
  return (
    <Page class="home">
      <div class="hero">
        <CardFan cards={FAN} />
        <Heading text="Scopa" />
        <p>{name ? t().greeting(name) : t().tagline}</p>
      </div>
      <div class="stack">
        <UnfinishedMatches />
        {mayCreateMatches() ? <WaysToStart /> : <p class="paper panel empty">{mayPlay() ? t().managed : t().closed}</p>}
      </div>
    </Page>
  );
}

function WaysToStart() {
  const starting = useAction();
  const { bot } = gameChoices.value;
  return (
    <>
      {bot && (
        <ActionButton class="button primary large" action={starting} work={(signal) => startMatch("bots", signal)}>
          <strong>{t().playNow}</strong>
          <small>
            {termsOf(gameChoices.value)} · {botName(bot)}
          </small>
        </ActionButton>
      )}
      <Problem error={starting.error} />
      <div class="ways">
        <Way to={href("new", "friends")} icon="link" words={t().invite} />
        <Way to={href("new", "queue")} icon="search" words={t().queue} />
        <Way to={href("new")} icon="cards" words={t().choose} />
      </div>
    </>
  );
}

function Way({ to, icon, words: [title, detail] }: { to: string; icon: IconName; words: readonly string[] }) {
  return (
    <a href={to}>
      <Icon name={icon} />
      <span>
        <strong>{title}</strong>
        <small>{detail}</small>
      </span>
      <Icon name="next" />
    </a>
  );
}

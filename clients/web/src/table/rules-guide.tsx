/** The rules of a match, in a few illustrated lines. */

import type { ComponentChildren } from "preact";
import { Capture, Leftovers, Opening, type Rules } from "../gen/scopa/v1/rules_pb";
import { Category } from "../gen/scopa/v1/score_pb";
import { CardRow } from "./card";
import { cardsOf, type Deck } from "./cards";
import { describeCategory } from "./categories";
import { cardNames, coinsName } from "./names";
import { t } from "./rules-texts";
import { t as tableText } from "./texts";
import "./rules-guide.css";

/** A sentence and its picture: cards such as "7D 7H", or a capture such as "7D x 3C 4S". False is left out. */
type Line = false | [text: string, picture?: string];

function dealing(rules: Rules, deck: Deck): Line[] {
  const { seats, sides, handSize, tableSize } = rules;
  const sentences = [
    seats > sides ? t().teams(seats / sides) : t().alone(seats),
    t().hands(handSize, tableSize),
    seats * handSize + tableSize < 40 ? t().moreHands : "",
  ];
  return [
    [t().values, "AD JH QS KC"],
    [sentences.join(" ")],
    rules.kingsRedeal && [t().kingsRedeal, "KH KS KC"],
    rules.acesRedeal && [t().acesRedeal, "AH AS"],
    rules.opening === Opening.FIFTEENS && [t().openingFifteens, "2D 3H 4S 6C"],
    rules.opening === Opening.TOTAL && [t().openingTotal, "2D 3H 4S 6C"],
    rules.declarations && [t().declareLow, "AC 3H 5S"],
    rules.declarations && [t().declareEqual, "6D 6S 6C"],
    rules.wildCard && [t().wild(cardNames(cardsOf("7H"), deck)), "7H"],
  ];
}

function playing({ capture, aceSweeps, lastSweep, leftovers }: Rules): Line[] {
  const sums = capture !== Capture.FIFTEEN;
  const aces = capture === Capture.ACE_TAKES_ALL || capture === Capture.SUM_OR_FIFTEEN;
  return [
    sums ? [t().equal, "5H x 5S"] : [t().fifteen, "7D x 3C 5H"],
    sums && [t().sum, "7D x 3C 4S"],
    capture === Capture.SUM_OR_FIFTEEN && [t().orFifteen, "6S x 4D 5C"],
    aces && [`${t().ace} ${aceSweeps ? t().aceSweeps : t().aceDoesNotSweep}`, "AS x 2H 6C KD"],
    [t().trail],
    [`${t().sweep} ${lastSweep ? t().lastSweep : t().noLastSweep}`],
    [leftovers === Leftovers.LAST_PLAYER ? t().lastPlayer : t().lastCapturer],
  ];
}

function sevensCategory(rules: Rules): Category {
  if (rules.primieraBySevens) return Category.PRIMIERA_BY_SEVENS;
  if (rules.sevens) return Category.SEVENS;
  return rules.barmila ? Category.BARMILA : Category.PRIMIERA;
}

const categories = (rules: Rules): Category[] =>
  [
    Category.CARDS,
    Category.DIAMONDS,
    Category.SETTEBELLO,
    sevensCategory(rules),
    Category.SWEEPS,
    rules.reBello && Category.RE_BELLO,
    rules.grande && Category.GRANDE,
    rules.napola ? Category.NAPOLA : rules.piccola && Category.PICCOLA,
  ].filter((category) => category !== false);

const PRIMIERA = { cards: cardsOf("7D 6H AS 5C 4D 3H 2S JC QD KH"), values: [21, 18, 16, 15, 14, 13, 12, 10, 10, 10] };

function Item({ picture, children }: { picture?: ComponentChildren; children: ComponentChildren }) {
  return (
    <li>
      <p>{children}</p>
      {picture && <span class="t-picture">{picture}</span>}
    </li>
  );
}

export function RulesGuide({ rules, deck }: { rules: Rules; deck: Deck }) {
  function picture(codes: string) {
    const [first, taken] = codes
      .split(" x ")
      .map((each) => <CardRow key={each} cards={cardsOf(each)} deck={deck} large />);
    const arrow = (
      <span role="img" aria-label={tableText().takes}>
        →
      </span>
    );
    return taken ? [first, arrow, taken] : first;
  }

  const list = (lines: Line[]) => (
    <ul>
      {lines
        .filter((line) => line !== false)
        .map(([text, codes]) => (
          <Item key={text} picture={codes && picture(codes)}>
            {text}
          </Item>
        ))}
    </ul>
  );

  function scoring(category: Category) {
    const { name, rule, cards } = describeCategory(category, deck);
    const row =
      category === Category.PRIMIERA ? (
        <CardRow cards={PRIMIERA.cards} captions={PRIMIERA.values} deck={deck} />
      ) : (
        cards.length > 0 && <CardRow cards={cards} deck={deck} large />
      );
    return (
      <Item key={category} picture={row}>
        <b>{name}.</b> {rule}
      </Item>
    );
  }

  return (
    <div class="t-rules">
      <h3>{t().dealing}</h3>
      {list(dealing(rules, deck))}
      <h3>{t().playing}</h3>
      {list(playing(rules))}
      <h3>{t().scoring}</h3>
      <ul>
        {categories(rules).map(scoring)}
        <Item>{t().ties}</Item>
      </ul>
      <h3>{t().winning}</h3>
      {list([[t().target(rules.target)], rules.cappotto && [t().cappotto(coinsName(deck))]])}
    </div>
  );
}

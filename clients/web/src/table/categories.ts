/** The scoring categories: their names, and a line on how each is won. */

import type { Card } from "../gen/scopa/v1/cards_pb";
import { Category } from "../gen/scopa/v1/score_pb";
import { translated } from "../language/language";
import { cardsOf, type Deck } from "./cards";
import { capitalised, cardNames, coinsName } from "./names";

interface Words {
  /** "coins" or "diamonds" */
  coins: string;
  /** The names of the category's cards. */
  cards: string;
}
type Entry = (words: Words) => [name: string, rule: string];

const t = translated<Record<Category, Entry>>({
  en: {
    [Category.UNSPECIFIED]: () => ["Other", ""],
    [Category.CARDS]: () => ["Cards", "1 point for the most cards."],
    [Category.DIAMONDS]: ({ coins }) => [capitalised(coins), `1 point for the most ${coins}.`],
    [Category.SETTEBELLO]: ({ cards }) => ["Settebello", `1 point for the ${cards}.`],
    [Category.PRIMIERA]: () => [
      "Primiera",
      "Add up your best card of each suit, at the values shown: the highest sum scores 1 point. You need all four suits.",
    ],
    [Category.SWEEPS]: () => ["Sweeps", "1 point for each."],
    [Category.RE_BELLO]: ({ cards }) => ["Re bello", `1 point for the ${cards}.`],
    [Category.NAPOLA]: ({ coins }) => [
      "Napola",
      `3 points for the ace, two and three of ${coins}, and 1 for each card that continues the run.`,
    ],
    [Category.SEVENS]: () => ["Sevens", "1 point for the most sevens."],
    [Category.BARMILA]: () => ["Barmila", "1 point for the most sevens or, if level, the most sixes."],
    [Category.PRIMIERA_BY_SEVENS]: () => [
      "Primiera",
      "1 point for the most sevens. If level, sixes decide, then aces, fives, fours, threes and twos.",
    ],
    [Category.DECLARATIONS]: () => ["Declarations", "The points of the hands declared."],
    [Category.GRANDE]: ({ coins }) => ["Grande", `5 points for all three court cards of ${coins}.`],
    [Category.PICCOLA]: ({ coins }) => [
      "Piccola",
      `3 points for the ace, two and three of ${coins}, and 1 for each card that continues the run, up to the seven.`,
    ],
  },
  it: {
    [Category.UNSPECIFIED]: () => ["Altro", ""],
    [Category.CARDS]: () => ["Carte", "1 punto a chi ha più carte."],
    [Category.DIAMONDS]: ({ coins }) => [capitalised(coins), `1 punto a chi ha più carte di ${coins}.`],
    [Category.SETTEBELLO]: ({ cards }) => ["Settebello", `1 punto per il ${cards}.`],
    [Category.PRIMIERA]: () => [
      "Primiera",
      "Si somma la carta migliore di ogni seme, con i valori indicati: il totale più alto vale 1 punto. Servono tutti e quattro i semi.",
    ],
    [Category.SWEEPS]: () => ["Scope", "1 punto ciascuna."],
    [Category.RE_BELLO]: ({ cards }) => ["Re bello", `1 punto per il ${cards}.`],
    [Category.NAPOLA]: ({ coins }) => [
      "Napola",
      `3 punti per asso, due e tre di ${coins}, e 1 per ogni carta che prosegue la scala.`,
    ],
    [Category.SEVENS]: () => ["Sette", "1 punto a chi ha più sette."],
    [Category.BARMILA]: () => ["Barmila", "1 punto a chi ha più sette o, a parità, più sei."],
    [Category.PRIMIERA_BY_SEVENS]: () => [
      "Primiera",
      "1 punto a chi ha più sette. A parità decidono i sei, poi assi, cinque, quattro, tre e due.",
    ],
    [Category.DECLARATIONS]: () => ["Accuse", "I punti delle mani accusate."],
    [Category.GRANDE]: ({ coins }) => ["Grande", `5 punti per le tre figure di ${coins}.`],
    [Category.PICCOLA]: ({ coins }) => [
      "Piccola",
      `3 punti per asso, due e tre di ${coins}, e 1 per ogni carta che prosegue la scala, fino al sette.`,
    ],
  },
  hu: {
    [Category.UNSPECIFIED]: () => ["Egyéb", ""],
    [Category.CARDS]: () => ["Lapok", "1 pont a legtöbb lapért."],
    [Category.DIAMONDS]: ({ coins }) => [capitalised(coins), `1 pont annak, akinél a legtöbb ${coins} van.`],
    [Category.SETTEBELLO]: ({ cards }) => ["Settebello", `${capitalised(cards)}: 1 pont.`],
    [Category.PRIMIERA]: () => [
      "Primiera",
      "Minden színből a legjobb lap számít, a feltüntetett értékkel: a legnagyobb összeg 1 pontot ér. Mind a négy szín kell hozzá.",
    ],
    [Category.SWEEPS]: () => ["Scopák", "Mindegyik 1 pont."],
    [Category.RE_BELLO]: ({ cards }) => ["Re bello", `${capitalised(cards)}: 1 pont.`],
    [Category.NAPOLA]: ({ coins }) => [
      "Napola",
      `${capitalised(coins)} ász, kettes és hármas: 3 pont, és még 1 a sort folytató minden lapért.`,
    ],
    [Category.SEVENS]: () => ["Hetesek", "1 pont a legtöbb hetesért."],
    [Category.BARMILA]: () => ["Barmila", "1 pont a legtöbb hetesért, egyenlőség esetén a legtöbb hatosért."],
    [Category.PRIMIERA_BY_SEVENS]: () => [
      "Primiera",
      "1 pont a legtöbb hetesért. Egyenlőség esetén a hatosok döntenek, majd az ászok, ötösök, négyesek, hármasok és kettesek.",
    ],
    [Category.DECLARATIONS]: () => ["Bemondások", "A bemondott lapok pontjai."],
    [Category.GRANDE]: ({ coins }) => ["Grande", `5 pont mind a három ${coins} figuráért.`],
    [Category.PICCOLA]: ({ coins }) => [
      "Piccola",
      `${capitalised(coins)} ász, kettes és hármas: 3 pont, és még 1 a sort folytató minden lapért, a hetesig.`,
    ],
  },
});

const PICTURES: Partial<Record<Category, string>> = {
  [Category.DIAMONDS]: "2D 5D",
  [Category.SETTEBELLO]: "7D",
  [Category.RE_BELLO]: "KD",
  [Category.NAPOLA]: "AD 2D 3D",
  [Category.PICCOLA]: "AD 2D 3D",
  [Category.GRANDE]: "JD QD KD",
  [Category.SEVENS]: "7H 7S 7C",
  [Category.BARMILA]: "7H 7S 6C",
  [Category.PRIMIERA_BY_SEVENS]: "7H 7S 6C",
};

/** `cards` illustrate it. A category from a later version of the server is called "Other". */
export function describeCategory(category: Category, deck: Deck): { name: string; rule: string; cards: Card[] } {
  const picture = PICTURES[category];
  const cards = picture ? cardsOf(picture) : [];
  const entry = t()[category] ?? t()[Category.UNSPECIFIED];
  const [name, rule] = entry({ coins: coinsName(deck), cards: cardNames(cards, deck) });
  return { name, rule, cards };
}

// The names of the presets, and a match's terms in a few words.

import type { Rules, TimeControl } from "../gen/scopa/v1/rules_pb";
import { language, translated } from "../language/language";
import { inOneLine } from "./line";

/** A preset that a later server adds is shown under its own name. */
export function gameName(preset: string): string {
  return describe(preset)?.[0] ?? preset;
}

export function gameSummary(preset: string): string {
  return describe(preset)?.[1] ?? "";
}

function describe(preset: string): readonly string[] | undefined {
  const presets: Record<string, readonly string[]> = t().presets;
  return presets[preset];
}

/** "2 players", or "2 against 2". */
export function lineUp({ seats, sides }: Rules): string {
  return seats === sides ? t().players(seats) : t().teams(seats / sides);
}

export function clockName(clock: TimeControl | undefined): string {
  if (!clock) return t().noClock;
  const reserve = [clock.reserveMs, clock.incrementMs]
    .filter(Boolean)
    .map(duration)
    .join(" + ")
    .replaceAll(" ", "\u00a0");
  return [reserve, clock.turnLimitMs && t().perMove(duration(clock.turnLimitMs))].filter(Boolean).join(", ");
}

/** "Scopone · to 21 · 30 sec a move". */
export function termsOf({ rules, timeControl }: { rules?: Rules; timeControl?: TimeControl }): string {
  if (!rules) return "";
  const extras = [rules.napola && "napola", rules.reBello && "re bello", timeControl && clockName(timeControl)];
  return inOneLine(gameName(rules.preset), t().target(rules.target), ...extras);
}

function duration(ms: number): string {
  const [unit, count] = ms % 60_000 === 0 ? ["minute", ms / 60_000] : ["second", ms / 1000];
  return new Intl.NumberFormat(language.value, { style: "unit", unit }).format(count);
}

const t = translated({
  en: {
    players: (count: number) => `${count} players`,
    teams: (size: number) => `${size} against ${size}`,
    target: (points: number) => `to ${points}`,
    noClock: "No clock",
    perMove: (time: string) => `${time} a move`,
    presets: {
      family: ["Scopa", "The game for two. Whoever plays the last card takes what is left."],
      classic: ["Classic scopa", "As played in Italy: the last capture takes what is left."],
      trio: ["Scopa for three", "Three players, each for themselves."],
      pairs: ["Scopa in pairs", "Two partnerships, with three cards in hand."],
      scopone: ["Scopone", "Two partnerships, with nine cards in hand and four on the table."],
      scientifico: ["Scientifico", "Scopone with ten cards in hand and an empty table."],
      assi: ["Scopa d’assi", "An ace takes the whole table."],
      quindici: ["Quindici", "A card takes the cards that make 15 with it."],
      escoba: ["Escoba", "From Spain: captures make 15, and the most sevens score."],
      chkobba: ["Chkobba", "From Tunisia: the most sevens score, or else the most sixes."],
      cirulla: ["Cirulla", "From Genoa: sums or fifteens, declared hands and a wild card."],
      six: ["Scopa for six", "Two teams of three, with three cards in hand."],
    },
  },
  it: {
    players: (count) => `${count} giocatori`,
    teams: (size) => `${size} contro ${size}`,
    // Without "punti", "Scopa a 3" would be the game for three players, and "Scopa a 15" quindici.
    target: (points) => `a ${points} ${points === 1 ? "punto" : "punti"}`,
    noClock: "Senza orologio",
    perMove: (time) => `${time} a mossa`,
    presets: {
      family: ["Scopa", "Il gioco a due. Chi gioca l’ultima carta prende quelle rimaste."],
      classic: ["Scopa classica", "Come si gioca in Italia: le carte rimaste vanno all’ultima presa."],
      trio: ["Scopa a tre", "Tre giocatori, ognuno per sé."],
      pairs: ["Scopa a coppie", "Due coppie, con tre carte in mano."],
      scopone: ["Scopone", "Due coppie, con nove carte in mano e quattro in tavola."],
      scientifico: ["Scientifico", "Lo scopone con dieci carte in mano e la tavola vuota."],
      assi: ["Scopa d’assi", "L’asso piglia tutto."],
      quindici: ["Quindici", "Una carta prende quelle con cui fa 15."],
      escoba: ["Escoba", "Dalla Spagna: si prende facendo 15, e fa punto chi ha più sette."],
      chkobba: ["Chkobba", "Dalla Tunisia: fa punto chi ha più sette, o altrimenti più sei."],
      cirulla: ["Cirulla", "Da Genova: somme o quindici, accuse e la matta."],
      six: ["Scopa a sei", "Due squadre di tre, con tre carte in mano."],
    },
  },
  hu: {
    players: (count) => `${count} játékos`,
    teams: (size) => `${size} a ${size} ellen`,
    target: (points) => `${points} pontig`,
    noClock: "Óra nélkül",
    perMove: (time) => `lépésenként ${time}`,
    presets: {
      family: ["Scopa", "A kétszemélyes játék. Aki az utolsó lapot teszi, viszi a maradékot."],
      classic: ["Klasszikus scopa", "Ahogy az olaszok játsszák: az utolsó ütés viszi a maradékot."],
      trio: ["Scopa hárman", "Három játékos, mindenki magának."],
      pairs: ["Páros scopa", "Két pár, három lappal a kézben."],
      scopone: ["Scopone", "Két pár, kilenc lappal a kézben és néggyel az asztalon."],
      scientifico: ["Scientifico", "Scopone tíz lappal a kézben, üres asztallal."],
      assi: ["Scopa d’assi", "Az ász az egész asztalt viszi."],
      quindici: ["Quindici", "A lap azokat viszi, amelyekkel együtt 15-öt ad."],
      escoba: ["Escoba", "Spanyol változat: 15-re kell ütni, és a legtöbb hetes pontot ér."],
      chkobba: ["Chkobba", "Tunéziai változat: a legtöbb hetes ér pontot, egyenlőségnél a legtöbb hatos."],
      cirulla: ["Cirulla", "Genovai változat: összeg vagy tizenöt, bemondások és egy dzsóker."],
      six: ["Scopa hatan", "Két háromfős csapat, három lappal a kézben."],
    },
  },
});

import { translated } from "../../language/language";

export const t = translated({
  en: {
    title: "Your history",
    totals: "Totals",
    game: "Game",
    columns: { matches: "Played", wins: "Won", losses: "Lost", points: "Points" },
    share: "Win rate",
    matches: "Matches",
    none: "Your finished matches will be here, each with its replay.",
  },
  it: {
    title: "Il tuo storico",
    totals: "Totali",
    game: "Gioco",
    columns: { matches: "Giocate", wins: "Vinte", losses: "Perse", points: "Punti" },
    share: "Vittorie",
    matches: "Partite",
    none: "Qui troverai le tue partite finite, ognuna con il suo replay.",
  },
  hu: {
    title: "A naplód",
    totals: "Összesítés",
    game: "Játék",
    columns: { matches: "Összes", wins: "Nyert", losses: "Vesztett", points: "Pont" },
    share: "Nyerési arány",
    matches: "Játszmák",
    none: "Itt lesznek a befejezett játszmáid, mindegyik visszajátszható.",
  },
});

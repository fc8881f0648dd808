import { translated } from "../../language/language";

export const t = translated({
  en: {
    title: "New match",
    against: "Play with",
    opponents: {
      bots: { label: "Bots", hint: "Bots take the other seats, and you start at once.", start: "Deal the cards" },
      friends: {
        label: "Friends",
        hint: "You get a link to send. Bots can fill any seats left.",
        start: "Get the link",
      },
      table: { label: "Anyone", hint: "You open a table, and anyone may sit down.", start: "Open the table" },
      queue: {
        label: "Queue",
        hint: "You meet whoever chooses the same game, target and clock.",
        start: "Join the queue",
      },
    },
    level: "Level",
    fewerBots: "The other bots do not play this game.",
    game: "Game",
    target: "Points to win",
    napola: "A-2-3 of coins scores",
    reBello: "the king of coins scores",
    clock: "Clock",
    clocks: {
      none: "Take your time.",
      turn: "When the time is up, a card is played for you.",
      reserve: "Each move adds time. Whoever runs out loses.",
    },
  },
  it: {
    title: "Nuova partita",
    against: "Gioca con",
    opponents: {
      bots: { label: "Bot", hint: "I bot occupano gli altri posti e si comincia subito.", start: "Dai le carte" },
      friends: {
        label: "Amici",
        hint: "Ricevi un link da mandare. I posti liberi possono andare ai bot.",
        start: "Crea il link",
      },
      table: {
        label: "Tutti",
        hint: "Il tuo tavolo è in elenco e chiunque può sedersi.",
        start: "Apri il tavolo",
      },
      queue: {
        label: "Coda",
        hint: "Incontri chi sceglie lo stesso gioco, punteggio e orologio.",
        start: "Mettiti in coda",
      },
    },
    level: "Livello",
    fewerBots: "Gli altri bot non conoscono questo gioco.",
    game: "Gioco",
    target: "Si vince a",
    napola: "A-2-3 di denari fa punti",
    reBello: "il re di denari fa punto",
    clock: "Orologio",
    clocks: {
      none: "Con tutta calma.",
      turn: "Allo scadere del tempo, una carta viene giocata per te.",
      reserve: "Ogni mossa aggiunge tempo. Chi lo esaurisce perde.",
    },
  },
  hu: {
    title: "Új játszma",
    against: "Kivel játszol?",
    opponents: {
      bots: { label: "Robot", hint: "A többi helyre robotok ülnek, és azonnal kezdhetsz.", start: "Osztás" },
      friends: {
        label: "Barát",
        hint: "Kapsz egy linket. Az üres helyekre robotot is ültethetsz.",
        start: "Kérem a linket",
      },
      table: {
        label: "Bárki",
        hint: "Az asztalod megjelenik a listában, és bárki leülhet.",
        start: "Asztal nyitása",
      },
      queue: {
        label: "Várósor",
        hint: "Azzal játszol, aki ugyanezt a játékot, ponthatárt és órát választja.",
        start: "Beállok a sorba",
      },
    },
    level: "Szint",
    fewerBots: "A többi robot nem ismeri ezt a játékot.",
    game: "Játék",
    target: "Ponthatár",
    napola: "az érme Á-2-3 pontot ér",
    reBello: "az érme király pontot ér",
    clock: "Óra",
    clocks: {
      none: "Ráérsz gondolkodni.",
      turn: "Ha lejár az idő, a szerver tesz helyetted egy lapot.",
      reserve: "Minden lépés időt ad hozzá. Akinek elfogy, veszít.",
    },
  },
});

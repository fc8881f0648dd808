import { translated } from "../language/language";

export const t = translated({
  en: {
    screens: { home: "Play", tables: "Tables", ladders: "Ladders", history: "History", rules: "Rules" },
    back: "First page",
    nothingToShow: "Nothing to show",
    reconnecting: "No connection. Reconnecting…",
    needed: "A match is waiting for you",
  },
  it: {
    screens: { home: "Gioca", tables: "Tavoli", ladders: "Classifiche", history: "Storico", rules: "Regole" },
    back: "Pagina iniziale",
    nothingToShow: "Niente da mostrare",
    reconnecting: "Connessione assente. Riprovo…",
    needed: "Una partita ti aspetta",
  },
  hu: {
    screens: { home: "Játék", tables: "Asztalok", ladders: "Ranglisták", history: "Napló", rules: "Szabályok" },
    back: "Kezdőlap",
    nothingToShow: "Nincs mit mutatni",
    reconnecting: "Nincs kapcsolat. Újracsatlakozás…",
    needed: "Egy játszma rád vár",
  },
});

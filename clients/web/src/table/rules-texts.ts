/** The sentences of the rules. Those on scoring are in categories.ts. */

import { translated } from "../language/language";

export const t = translated({
  en: {
    dealing: "The cards",
    playing: "Your turn",
    scoring: "Points after each deal",
    winning: "Winning",
    values:
      "Forty cards in four suits. Each is worth the number in its corner: the ace 1, and the court cards 8, 9 and 10.",
    alone: (seats: number) => `${seats} players, each on their own.`,
    teams: (size: number) =>
      `Two teams of ${size}, seated alternately. Partners share a pile, and do not see each other’s hands.`,
    hands: (hand: number, table: number) =>
      `Each player gets ${hand} cards, and ${table ? `${table} lie face up on the table` : "the table starts empty"}.`,
    moreHands: "When all hands are empty, new ones are dealt, until the deck runs out.",
    kingsRedeal: "A table with three or four kings is dealt again.",
    acesRedeal: "A table with two or more aces is dealt again.",
    openingFifteens:
      "If the first table cards make 15, the dealer takes them for a sweep. Two pairs that each make 15 are two sweeps.",
    openingTotal:
      "If the first table cards add up to 15, the dealer takes them for a sweep. A total of 30 is two sweeps.",
    declareLow: "A new hand that adds up to 9 or less is declared: it scores 3, and is played face up.",
    declareEqual: "Three cards of one value are declared for 10.",
    wild: (card: string) =>
      `The ${card} is wild. As it is dealt, it takes the value that makes a declaration or an opening capture, and keeps it until it is taken.`,
    equal: "Play one card. It takes a table card of the same value.",
    sum: "If there is none, it takes any cards that add up to its value.",
    fifteen: "Play one card. It takes any table cards that make 15 together with it.",
    orFifteen: "Or it takes any cards that make 15 together with it: you choose.",
    ace: "An ace takes the whole table, unless an ace lies there.",
    aceSweeps: "That counts as a sweep.",
    aceDoesNotSweep: "That does not count as a sweep.",
    trail: "A card that can take something must. Any other stays on the table.",
    sweep: "Taking every card on the table is a sweep: a scopa.",
    lastSweep: "That holds for the last card of a deal too.",
    noLastSweep: "The last card of a deal never makes one.",
    lastPlayer: "Whoever plays the last card gets what is left on the table.",
    lastCapturer: "Whoever made the last capture gets what is left on the table at the end.",
    ties: "A tie gives the point to nobody.",
    target: (points: number) => `The match is won by whoever is ahead after a deal, with ${points} or more.`,
    cappotto: (coins: string) => `Taking all ten ${coins} in one deal wins the match, whatever the score.`,
  },
  it: {
    dealing: "Le carte",
    playing: "Il tuo turno",
    scoring: "I punti di ogni smazzata",
    winning: "La vittoria",
    values: "Quaranta carte in quattro semi. Ognuna vale il numero che ha nell’angolo: l’asso 1, le figure 8, 9 e 10.",
    alone: (seats) => `${seats} giocatori, ognuno per sé.`,
    teams: (size) =>
      `Due squadre da ${size}, a posti alterni. I compagni uniscono le prese e non si mostrano le carte.`,
    hands: (hand, table) =>
      `Ognuno riceve ${hand} carte e ${table ? `${table} vanno scoperte in tavola` : "il tavolo parte vuoto"}.`,
    moreHands: "Finite le carte in mano se ne danno altre, fino a esaurire il mazzo.",
    kingsRedeal: "Con tre o quattro re in tavola si va a monte e si ridanno le carte.",
    acesRedeal: "Con due o più assi in tavola si va a monte e si ridanno le carte.",
    openingFifteens:
      "Se le prime carte in tavola fanno 15, il mazziere le prende e segna una scopa. Due coppie da 15 valgono due scope.",
    openingTotal:
      "Se le prime carte in tavola sommano a 15, il mazziere le prende e segna una scopa. Se sommano a 30, ne segna due.",
    declareLow: "Una mano nuova che somma a 9 o meno si accusa: vale 3 punti e si gioca scoperta.",
    declareEqual: "Tre carte dello stesso valore si accusano per 10 punti.",
    wild: (card) =>
      `Il ${card} è la matta. Quando viene distribuita assume il valore che permette un’accusa o la presa iniziale, e lo mantiene finché non è presa.`,
    equal: "Gioca una carta. Prende una carta in tavola dello stesso valore.",
    sum: "Se non ce n’è, prende più carte la cui somma è il suo valore.",
    fifteen: "Gioca una carta. Prende le carte in tavola che insieme a lei fanno 15.",
    orFifteen: "Oppure prende le carte che insieme a lei fanno 15: scegli tu.",
    ace: "L’asso piglia tutto, a meno che in tavola ci sia un asso.",
    aceSweeps: "Vale come scopa.",
    aceDoesNotSweep: "Non vale come scopa.",
    trail: "Se la carta giocata può prendere, la presa è obbligatoria. Altrimenti resta in tavola.",
    sweep: "Chi prende tutte le carte in tavola fa scopa.",
    lastSweep: "Vale anche con l’ultima carta della smazzata.",
    noLastSweep: "Con l’ultima carta della smazzata non si fa scopa.",
    lastPlayer: "Le carte rimaste in tavola vanno a chi gioca l’ultima carta.",
    lastCapturer: "Le carte rimaste in tavola alla fine vanno a chi ha fatto l’ultima presa.",
    ties: "In caso di parità il punto non va a nessuno.",
    target: (points) => `Vince la partita chi a fine smazzata è in testa e ha raggiunto quota ${points}.`,
    cappotto: (coins) =>
      `Chi prende tutte e dieci le carte di ${coins} in una smazzata fa cappotto e vince la partita.`,
  },
  hu: {
    dealing: "A lapok",
    playing: "Amikor te jössz",
    scoring: "Pontok a leosztás végén",
    winning: "A győzelem",
    values:
      "Negyven lap, négy színben. Mindegyik annyit ér, amennyi a sarkában áll: az ász 1-et, a figurák 8-at, 9-et és 10-et.",
    alone: (seats) => `${seats} játékos, mindenki magának játszik.`,
    teams: (size) =>
      `Két ${size} fős csapat játszik, felváltva ülnek. A társak együtt gyűjtik az ütéseket, de egymás lapjait nem látják.`,
    hands: (hand, table) =>
      `Mindenki ${hand} lapot kap, ${table ? `${table} pedig felfordítva az asztalra kerül` : "az asztal üresen indul"}.`,
    moreHands: "Ha mindenki kijátszotta a lapjait, újakat kap, amíg a pakli el nem fogy.",
    kingsRedeal: "Ha három vagy négy király kerül az asztalra, újra kell osztani.",
    acesRedeal: "Ha legalább két ász kerül az asztalra, újra kell osztani.",
    openingFifteens:
      "Ha az asztalra osztott lapok összege 15, az osztó elviszi őket, és ez egy scopa. Két 15-öt adó pár két scopa.",
    openingTotal:
      "Ha az asztalra osztott lapok összege 15, az osztó elviszi őket, és ez egy scopa. Ha 30, akkor kettő.",
    declareLow: "Ha az új lapjaid összege legfeljebb 9, az bemondás: 3 pontot ér, és terített lapokkal játszol.",
    declareEqual: "Három azonos értékű lap bemondása 10 pont.",
    wild: (card) =>
      `A ${card} a dzsóker. Osztáskor azt az értéket veszi fel, amellyel bemondás vagy nyitó ütés jön ki, és megtartja, amíg el nem viszik.`,
    equal: "Játssz ki egy lapot. Ez elvisz az asztalról egy azonos értékű lapot.",
    sum: "Ha nincs ilyen, olyan lapokat visz el, amelyek összege az értékével egyenlő.",
    fifteen: "Játssz ki egy lapot. Ez olyan lapokat visz el az asztalról, amelyekkel együtt 15-öt ad.",
    orFifteen: "Vagy olyan lapokat visz el, amelyekkel együtt 15-öt ad: te választasz.",
    ace: "Az ász mindent visz, kivéve, ha van ász az asztalon.",
    aceSweeps: "Ez scopának számít.",
    aceDoesNotSweep: "Ez nem számít scopának.",
    trail: "Ha a kijátszott lap üthet, ütnie kell. Különben az asztalon marad.",
    sweep: "Ha minden lapot elviszel az asztalról, az söprés, vagyis scopa.",
    lastSweep: "Ez a leosztás utolsó lapjával is érvényes.",
    noLastSweep: "A leosztás utolsó lapjával nem lehet scopát elérni.",
    lastPlayer: "Az asztalon maradt lapokat az kapja, aki az utolsó lapot kijátssza.",
    lastCapturer: "A végén az asztalon maradt lapokat az kapja, aki utoljára ütött.",
    ties: "Egyenlőség esetén a pontot senki sem kapja meg.",
    target: (points) => `A játszmát az nyeri, aki egy leosztás végén vezet, és legalább ${points} pontja van.`,
    cappotto: (coins) =>
      `Aki egy leosztásban mind a tíz ${coins} lapot elviszi, az állástól függetlenül megnyeri a játszmát.`,
  },
});

// Why a match ended, as a sentence.

import { Cause, type Match, Termination } from "../gen/scopa/v1/match_pb";
import { translated } from "../language/language";
import { isMine } from "../state/seats";
import { distinctName } from "./players";

/** `who` caused the ending. It is unset if that was the player. */
type Sentence = (who?: string) => string;

/** Empty if a side simply reached the target. */
export function endingOf({ outcome, seats }: Match): string {
  if (!outcome) return "";
  const causes: Partial<Record<Cause, Sentence>> = t().causes;
  const terminations: Partial<Record<Termination, Sentence>> = t().terminations;
  const sentence = causes[outcome.cause] ?? terminations[outcome.termination];
  const seat = outcome.seat === undefined ? undefined : seats[outcome.seat];
  return sentence?.(seat && !isMine(seat) ? distinctName(seat, seats) : undefined) ?? "";
}

const t = translated({
  en: {
    terminations: {
      [Termination.RESIGNATION]: (who?: string) => (who ? `${who} resigned` : "You resigned"),
      [Termination.TIME]: (who?: string) => (who ? `${who} ran out of time` : "You ran out of time"),
      [Termination.ILLEGAL_MOVE]: (who?: string) => (who ? `${who} made an illegal move` : "You made an illegal move"),
      [Termination.ABANDONED]: (who?: string) => (who ? `${who} stopped playing` : "You were away for too long"),
      [Termination.CRASH]: (who?: string) =>
        who ? `${who} crashed or lost the connection` : "You lost the connection",
      [Termination.ABORTED]: (): string => "The server stopped the match",
      [Termination.CANCELLED]: (): string => "The match was cancelled",
    },
    causes: {
      [Cause.CAPPOTTO]: (): string => "Cappotto: the whole suit in one deal",
      [Cause.DECLINED]: (who?: string) => (who ? `${who} declined` : "You declined"),
      [Cause.LEFT]: (who?: string) => (who ? `${who} left the table` : "You left the table"),
      [Cause.NOT_FILLED]: (): string => "The seats were not filled in time",
      [Cause.WENT_AWAY]: (who?: string) => (who ? `${who} went away while waiting` : "You went away while waiting"),
      [Cause.MISSED_TURNS]: (who?: string) => (who ? `${who} missed too many turns` : "You missed too many turns"),
      [Cause.PLAYER_DELETED]: (): string => "A player was deleted",
    },
  },
  it: {
    terminations: {
      [Termination.RESIGNATION]: (who) => (who ? `${who} ha abbandonato` : "Hai abbandonato"),
      [Termination.TIME]: (who) => (who ? `${who} ha esaurito il tempo` : "Hai esaurito il tempo"),
      [Termination.ILLEGAL_MOVE]: (who) =>
        who ? `${who} ha fatto una giocata non valida` : "Hai fatto una giocata non valida",
      [Termination.ABANDONED]: (who) => (who ? `${who} ha smesso di giocare` : "Non hai giocato per troppo tempo"),
      [Termination.CRASH]: (who) =>
        who ? `${who} ha avuto un errore o perso la connessione` : "Hai perso la connessione",
      [Termination.ABORTED]: () => "Il server ha interrotto la partita",
      [Termination.CANCELLED]: () => "La partita è stata annullata",
    },
    causes: {
      [Cause.CAPPOTTO]: () => "Cappotto: tutto il seme in una smazzata",
      [Cause.DECLINED]: (who) => (who ? `${who} ha rifiutato` : "Hai rifiutato"),
      [Cause.LEFT]: (who) => (who ? `${who} ha lasciato il tavolo` : "Hai lasciato il tavolo"),
      [Cause.NOT_FILLED]: () => "I posti non sono stati occupati in tempo",
      [Cause.WENT_AWAY]: (who) =>
        who ? `${who} ha perso la connessione durante l’attesa` : "Hai perso la connessione durante l’attesa",
      [Cause.MISSED_TURNS]: (who) => (who ? `${who} ha saltato troppi turni` : "Hai saltato troppi turni"),
      [Cause.PLAYER_DELETED]: () => "Un giocatore è stato eliminato",
    },
  },
  hu: {
    terminations: {
      [Termination.RESIGNATION]: (who) => (who ? `${who} feladta` : "Feladtad"),
      [Termination.TIME]: (who) => (who ? `${who} kifutott az időből` : "Kifutottál az időből"),
      [Termination.ILLEGAL_MOVE]: (who) => (who ? `${who} szabálytalanul lépett` : "Szabálytalanul léptél"),
      [Termination.ABANDONED]: (who) => (who ? `${who} túl sokáig nem lépett` : "Túl sokáig nem léptél"),
      [Termination.CRASH]: (who) => (who ? `${who} összeomlott vagy lecsatlakozott` : "Megszakadt a kapcsolatod"),
      [Termination.ABORTED]: () => "A szerver leállította a játszmát",
      [Termination.CANCELLED]: () => "A játszmát lemondták",
    },
    causes: {
      [Cause.CAPPOTTO]: () => "Cappotto: a teljes szín egy leosztásban",
      [Cause.DECLINED]: (who) => (who ? `${who} elutasította a meghívást` : "Elutasítottad a meghívást"),
      [Cause.LEFT]: (who) => (who ? `${who} felállt az asztaltól` : "Felálltál az asztaltól"),
      [Cause.NOT_FILLED]: () => "Nem teltek be időben a helyek",
      [Cause.WENT_AWAY]: (who) => (who ? `${who} várakozás közben lecsatlakozott` : "Várakozás közben lecsatlakoztál"),
      [Cause.MISSED_TURNS]: (who) => (who ? `${who} túl sok kört hagyott ki` : "Túl sok kört hagytál ki"),
      [Cause.PLAYER_DELETED]: () => "Egy játékost töröltek",
    },
  },
});

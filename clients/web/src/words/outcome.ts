// How a match ended, in words.

import { Cause, type Match, Termination } from "../gen/scopa/v1/match_pb";
import { listed, translated } from "../language/language";
import { isMine, mySeat, sidesOf } from "../state/seats";
import { distinctName, namesOn } from "./players";

/** Unset for a spectator, and when nobody won. */
export function myResult(match: Match): "won" | "lost" | undefined {
  const [mine, winner] = [mySeat(match), match.outcome?.winner];
  if (!mine || winner === undefined) return undefined;
  return winner === mine.side ? "won" : "lost";
}

/** "You won", or "Anna won". */
export function verdict(match: Match): string {
  const [result, winner] = [myResult(match), match.outcome?.winner];
  if (result) return t()[result];
  if (winner === undefined) return t().noWinner;
  const names = namesOn(match, [winner]);
  return t().winners(listed(names), names.length);
}

/** The sides, the player's own first. */
export function sidesInOrder(match: Match): number[] {
  const mine = mySeat(match)?.side;
  return sidesOf(match).sort((a, b) => Number(b === mine) - Number(a === mine));
}

/** "11–7", with the player's own side first. */
export function scoreLine(match: Match, totals: readonly number[]): string {
  return sidesInOrder(match)
    .map((side) => totals[side] ?? 0)
    .join("–");
}

/** Why it ended, and who caused that. Empty if a side simply reached the target. */
export function endingOf(match: Match): string {
  if (!match.outcome) return "";
  const { cause, termination, seat } = match.outcome;
  const causes: Partial<Record<Cause, string>> = t().causes;
  const terminations: Partial<Record<Termination, string>> = t().terminations;
  const why = causes[cause] ?? terminations[termination] ?? "";
  const by = seat === undefined ? undefined : match.seats[seat];
  return why && by?.player && !isMine(by) ? `${why} (${distinctName(by, match.seats)})` : why;
}

const t = translated({
  en: {
    won: "You won",
    lost: "You lost",
    noWinner: "Nobody won",
    winners: (names: string, _count: number) => `${names} won`,
    terminations: {
      [Termination.RESIGNATION]: "Resigned",
      [Termination.TIME]: "Out of time",
      [Termination.ILLEGAL_MOVE]: "Illegal move",
      [Termination.ABANDONED]: "Abandoned",
      [Termination.ABORTED]: "Stopped by the server",
      [Termination.CANCELLED]: "Cancelled",
      [Termination.CRASH]: "Crashed or disconnected",
    },
    causes: {
      [Cause.CAPPOTTO]: "Cappotto: the whole suit in one deal",
      [Cause.DECLINED]: "Invitation declined",
      [Cause.LEFT]: "Left before the start",
      [Cause.WENT_AWAY]: "Went away before the start",
      [Cause.NOT_FILLED]: "The seats were not filled in time",
      [Cause.IDLE]: "No move for too long",
      [Cause.MISSED_TURNS]: "Too many missed turns",
      [Cause.PLAYER_DELETED]: "Player deleted",
    },
  },
  it: {
    won: "Hai vinto",
    lost: "Hai perso",
    noWinner: "Nessun vincitore",
    winners: (names, count) => `${count > 1 ? "Vincono" : "Vince"} ${names}`,
    terminations: {
      [Termination.RESIGNATION]: "Resa",
      [Termination.TIME]: "Tempo scaduto",
      [Termination.ILLEGAL_MOVE]: "Mossa non valida",
      [Termination.ABANDONED]: "Abbandono",
      [Termination.ABORTED]: "Interrotta dal server",
      [Termination.CANCELLED]: "Annullata",
      [Termination.CRASH]: "Errore o disconnessione",
    },
    causes: {
      [Cause.CAPPOTTO]: "Cappotto: tutto il seme in una smazzata",
      [Cause.DECLINED]: "Invito rifiutato",
      [Cause.LEFT]: "Uscita prima dell’inizio",
      [Cause.WENT_AWAY]: "Disconnessione prima dell’inizio",
      [Cause.NOT_FILLED]: "I posti non sono stati occupati in tempo",
      [Cause.IDLE]: "Nessuna mossa per troppo tempo",
      [Cause.MISSED_TURNS]: "Troppi turni saltati",
      [Cause.PLAYER_DELETED]: "Giocatore eliminato",
    },
  },
  hu: {
    won: "Nyertél",
    lost: "Vesztettél",
    noWinner: "Nincs győztes",
    winners: (names) => `${names} nyert`,
    terminations: {
      [Termination.RESIGNATION]: "Feladás",
      [Termination.TIME]: "Lejárt az idő",
      [Termination.ILLEGAL_MOVE]: "Szabálytalan lépés",
      [Termination.ABANDONED]: "Félbehagyva",
      [Termination.ABORTED]: "A szerver leállította",
      [Termination.CANCELLED]: "Elmaradt",
      [Termination.CRASH]: "Összeomlás vagy megszakadt kapcsolat",
    },
    causes: {
      [Cause.CAPPOTTO]: "Cappotto: a teljes szín egy leosztásban",
      [Cause.DECLINED]: "Elutasított meghívás",
      [Cause.LEFT]: "Kilépés a kezdés előtt",
      [Cause.WENT_AWAY]: "Megszakadt kapcsolat a kezdés előtt",
      [Cause.NOT_FILLED]: "Nem teltek be időben a helyek",
      [Cause.IDLE]: "Túl sokáig nem volt lépés",
      [Cause.MISSED_TURNS]: "Túl sok kihagyott kör",
      [Cause.PLAYER_DELETED]: "Törölt játékos",
    },
  },
});

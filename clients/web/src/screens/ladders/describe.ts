import { type Ladder, LadderFormat, type LadderStatus } from "../../gen/scopa/v1/ladder_pb";
import { gameName } from "../../words/games";
import { inOneLine } from "../../words/line";
import { t } from "./texts";

export function ladderName({ rules, format }: Ladder): string {
  const formats: Partial<Record<LadderFormat, string>> = t().formats;
  return `${gameName(rules?.preset ?? "")} · ${formats[format] ?? t().formats[LadderFormat.STANDING]}`;
}

export function progressOf({ status, matchesSettled, matchesPlanned }: Ladder): string {
  const statuses: Partial<Record<LadderStatus, string>> = t().statuses;
  return inOneLine(statuses[status], t().played(matchesSettled, matchesPlanned));
}

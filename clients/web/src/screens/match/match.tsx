import { PendingPage } from "../../frame/page";
import { useMatch } from "../../hooks/use-match";
import type { Route } from "../../state/route";
import { WaitingRoom } from "../waiting-room/waiting-room";
import { NeverStarted } from "./never-started";
import { Playing } from "./playing";

/** One address serves a match all its life: as the invitation, the table and the result. */
export function MatchScreen({ subject: matchId }: Route) {
  const { live, error } = useMatch(matchId);
  if (error || !live?.match.rules) return <PendingPage error={error} />;
  if (live.view) return <Playing live={live} view={live.view} rules={live.match.rules} />;
  return live.match.outcome ? <NeverStarted match={live.match} /> : <WaitingRoom match={live.match} />;
}

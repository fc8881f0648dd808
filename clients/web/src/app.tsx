// Chooses the screen.

import type { ComponentType } from "preact";
import { ConnectionNotice } from "./frame/connection-notice";
import { PendingPage } from "./frame/page";
import { useLoaded } from "./hooks/use-loaded";
import { History } from "./screens/history/history";
import { Home } from "./screens/home/home";
import { LadderScreen } from "./screens/ladders/ladder";
import { Ladders } from "./screens/ladders/ladders";
import { MatchScreen } from "./screens/match/match";
import { NewGame } from "./screens/new-game/new-game";
import { ReplayScreen } from "./screens/replay";
import { RulesScreen } from "./screens/rules";
import { Tables } from "./screens/tables";
import { TokenRefused } from "./screens/token-refused";
import { followPlayer, tokenRefusal } from "./state/player";
import { type Route, route, type Screen } from "./state/route";
import { loadServerInfo } from "./state/server";

const SCREENS: Record<Screen, ComponentType<Route>> = {
  home: Home,
  new: NewGame,
  match: MatchScreen,
  replay: ReplayScreen,
  tables: Tables,
  ladders: Ladders,
  ladder: LadderScreen,
  history: History,
  rules: RulesScreen,
};

export function App() {
  return (
    <>
      <CurrentScreen />
      <ConnectionNotice />
    </>
  );
}

function CurrentScreen() {
  const started = useLoaded(() => Promise.all([loadServerInfo(), followPlayer()]));
  if (tokenRefusal.value) return <TokenRefused error={tokenRefusal.value} />;
  if (!started.value) return <PendingPage error={started.error} />;
  const Current = SCREENS[route.value.screen];
  // The key makes each change of address start its screen afresh.
  return <Current key={route.value} {...route.value} />;
}

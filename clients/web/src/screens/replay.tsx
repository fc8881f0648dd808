import { useEffect, useState } from "preact/hooks";
import { games } from "../api/services";
import { PendingPage } from "../frame/page";
import { TablePage } from "../frame/table-page";
import type { Replay as ReplayMessage } from "../gen/scopa/v1/replay_pb";
import { useLoaded } from "../hooks/use-loaded";
import { translated } from "../language/language";
import { Dialog } from "../parts/dialog";
import { IconButton } from "../parts/icon";
import { ShareLink } from "../parts/share-link";
import { href, linkTo, type Route } from "../state/route";
import { isMine } from "../state/seats";
import { deck } from "../state/settings";
import { Replay } from "../table";
import { termsOf } from "../words/games";
import { withSeatNames } from "../words/players";

/** Browsers limit how often the address may change, and a held key steps faster than that. */
const ADDRESS_DELAY_MS = 300;

export function ReplayScreen({ subject: matchId, parameters }: Route) {
  const { value: replay, error } = useLoaded((signal) => loadReplay(matchId, signal));
  const [position, setPosition] = useState(Math.trunc(Number(parameters.get("at"))) || 0);
  const [sharing, setSharing] = useState(false);
  const fragment = href("replay", matchId) + (position > 0 ? `&at=${position}` : "");

  useEffect(() => {
    const timer = setTimeout(() => history.replaceState(null, "", fragment), ADDRESS_DELAY_MS);
    return () => clearTimeout(timer);
  }, [fragment]);

  const match = replay?.match;
  if (!replay || !match?.rules) return <PendingPage error={error} />;
  return (
    <TablePage
      title={`${t().replay} · ${termsOf(match)}`}
      rules={match.rules}
      buttons={<IconButton icon="link" label={t().share} onClick={() => setSharing(true)} />}
    >
      <Replay
        replay={replay}
        position={position}
        onPosition={setPosition}
        seat={Math.max(0, match.seats.findIndex(isMine))}
        deck={deck.value}
      />
      {sharing && (
        <Dialog title={t().share} onClose={() => setSharing(false)}>
          <ShareLink label={t().link} url={linkTo(fragment)} />
          {match.private && <p class="hint">{t().private}</p>}
        </Dialog>
      )}
    </TablePage>
  );
}

/** The server gives a long match some deals at a time. */
async function loadReplay(matchId: string, signal: AbortSignal): Promise<ReplayMessage | undefined> {
  let { replay, nextDeal } = await games.getReplay({ matchId }, { signal });
  while (nextDeal) {
    const rest = await games.getReplay({ matchId, firstDeal: nextDeal }, { signal });
    replay?.deals.push(...(rest.replay?.deals ?? []));
    nextDeal = rest.nextDeal;
  }
  return replay?.match && { ...replay, match: withSeatNames(replay.match) };
}

const t = translated({
  en: {
    replay: "Replay",
    share: "Share this replay",
    link: "Link to this position",
    private: "This match is private: only its players can open the link.",
  },
  it: {
    replay: "Replay",
    share: "Condividi il replay",
    link: "Link a questa posizione",
    private: "La partita è privata: solo i suoi giocatori possono aprire il link.",
  },
  hu: {
    replay: "Visszajátszás",
    share: "Visszajátszás megosztása",
    link: "Link erre az állásra",
    private: "Ez a játszma privát: a linket csak a játékosai nyithatják meg.",
  },
});

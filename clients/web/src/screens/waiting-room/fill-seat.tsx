import { useState } from "preact/hooks";
import { games } from "../../api/services";
import type { Match } from "../../gen/scopa/v1/match_pb";
import { useAction } from "../../hooks/use-action";
import { ActionButton } from "../../parts/action-button";
import { Dialog } from "../../parts/dialog";
import { Icon } from "../../parts/icon";
import { Problem } from "../../parts/problem";
import { keepSnapshot } from "../../state/my-matches";
import { botsFor } from "../../state/server";
import { botName, uniqueName } from "../../words/players";
import { t } from "./texts";

/** Gives an open seat to a house bot, or to a player by name. */
export function FillSeat({ match, seat, onClose }: { match: Match; seat: number; onClose: () => void }) {
  const [name, setName] = useState("");
  const inviting = useAction();

  async function invite(player: string, signal: AbortSignal) {
    keepSnapshot(await games.inviteToSeat({ matchId: match.id, seat, player }, { signal }));
    onClose();
  }

  function inviteByName(event: Event) {
    event.preventDefault();
    inviting.run((signal) => invite(uniqueName(name), signal));
  }

  return (
    <Dialog title={t().whoSits} onClose={onClose}>
      <div class="buttons bots">
        {botsFor(match.rules?.preset ?? "").map((bot) => (
          <ActionButton key={bot} action={inviting} work={(signal) => invite(bot, signal)}>
            <Icon name="bot" />
            {botName(bot)}
          </ActionButton>
        ))}
      </div>
      <form class="stack tight" onSubmit={inviteByName}>
        <label class="field">
          <span class="caption">{t().playerName}</span>
          <input
            type="text"
            required
            autocapitalize="none"
            autocomplete="off"
            spellcheck={false}
            value={name}
            onInput={({ currentTarget }) => setName(currentTarget.value)}
          />
        </label>
        <Problem error={inviting.error} />
        <button type="submit" class="button primary">
          {t().invite}
        </button>
      </form>
    </Dialog>
  );
}

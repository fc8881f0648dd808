import { useState } from "preact/hooks";
import { games } from "../../api/services";
import type { Match } from "../../gen/scopa/v1/match_pb";
import { useAction } from "../../hooks/use-action";
import { ActionButton } from "../../parts/action-button";
import { Dialog } from "../../parts/dialog";
import { IconButton } from "../../parts/icon";
import { Problem } from "../../parts/problem";
import { hasTeams } from "../../state/seats";
import { t } from "./texts";

export function ResignButton({ match }: { match: Match }) {
  const [asking, setAsking] = useState(false);
  const resigning = useAction();
  return (
    <>
      <IconButton icon="flag" label={t().resign} onClick={() => setAsking(true)} />
      {asking && (
        <Dialog title={t().askResign} onClose={() => setAsking(false)}>
          <p>{hasTeams(match) ? t().teamLoses : t().youLose}</p>
          <Problem error={resigning.error} />
          <div class="buttons">
            <button type="button" class="button" onClick={() => setAsking(false)}>
              {t().playOn}
            </button>
            <ActionButton
              class="button danger"
              action={resigning}
              work={(signal) => games.resign({ matchId: match.id }, { signal })}
            >
              {t().resign}
            </ActionButton>
          </div>
        </Dialog>
      )}
    </>
  );
}

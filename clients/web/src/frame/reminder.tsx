import { Icon } from "../parts/icon";
import { unfinishedMatches } from "../state/my-matches";
import { href, route } from "../state/route";
import { isUrgent } from "../state/seats";
import { t } from "./texts";

/** Leads to another match that cannot wait, such as one from the queue that has started meanwhile. */
export function Reminder() {
  const { screen, subject } = route.value;
  const urgent = unfinishedMatches().find((live) => isUrgent(live) && live.match.id !== subject);
  return (
    <div class="reminder" role="status">
      {urgent && screen !== "home" && (
        <a href={href("match", urgent.match.id)} title={t().needed}>
          <Icon name="bell" />
          <span class="visually-hidden">{t().needed}</span>
        </a>
      )}
    </div>
  );
}

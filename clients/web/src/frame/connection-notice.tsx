import { reconnecting } from "../api/retry";
import { t } from "./texts";

export function ConnectionNotice() {
  return (
    <div class="floating" role="status">
      {reconnecting.value && <p class="connection-notice">{t().reconnecting}</p>}
    </div>
  );
}

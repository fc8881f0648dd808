import { reasonOf } from "../api/errors";
import { connectionError } from "../api/retry";
import { explain } from "../words/errors";
import { t } from "./texts";

export function ConnectionNotice() {
  const error = connectionError.value;
  return (
    <div class="floating" role="status">
      {error !== undefined && (
        <p class="connection-notice">
          {t().reconnecting} {reasonOf(error) && explain(error)}
        </p>
      )}
    </div>
  );
}

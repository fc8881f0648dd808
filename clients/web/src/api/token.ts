// Which token the page plays with.

import { Code } from "@connectrpc/connect";
import { computed } from "@preact/signals";
import { stored } from "../browser/stored";
import { refusal } from "./errors";

/** That of the guest whom this browser registered. All its tabs share it. */
export const guestToken = stored("token");

/** One that a backend put in the address. Only this tab uses it, and the guest's is left alone. */
export const tabToken = stored("token", "sessionStorage");

export const token = computed(() => tabToken.value ?? guestToken.value);

/** The token to send. One that a header or a WebSocket could not carry is refused here, as the server would. */
export function bearerToken(): string | undefined {
  const current = token.peek();
  if (current && !/^[\w.~+-]+$/.test(current)) throw refusal(Code.Unauthenticated, "TOKEN_INVALID");
  return current;
}

/** Gives up the token in use. A tab that had its own goes back to the guest's. */
export function forgetToken(): void {
  (tabToken.value ? tabToken : guestToken).set(undefined);
}

// What a failed call means.

import { Code, ConnectError } from "@connectrpc/connect";

const REASON_HEADER = "scopa-reason";

/** The server's stable reason, such as "MATCH_FULL". Empty if it gave none. */
export function reasonOf(error: unknown): string {
  return ConnectError.from(error).metadata.get(REASON_HEADER) ?? "";
}

/** An error like that of a refused call. */
export function refusal(code: Code, reason: string): ConnectError {
  return new ConnectError(reason, code, { [REASON_HEADER]: reason });
}

/** The server was not reached, or cannot answer just now. The same request may be sent again. */
export function isTemporary(error: unknown): boolean {
  const { code, cause } = ConnectError.from(error);
  const networkFailed = cause instanceof TypeError; // as `fetch` reports it
  return networkFailed || code === Code.Unavailable || code === Code.DeadlineExceeded;
}

/** Opening the same stream again would get the same refusal. */
export function isFinal(error: unknown): boolean {
  const codes = [Code.Unauthenticated, Code.PermissionDenied, Code.NotFound, Code.InvalidArgument];
  return [...codes, Code.FailedPrecondition].includes(ConnectError.from(error).code);
}

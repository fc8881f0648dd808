// Typed clients of the server's services. Every call carries the token, and a unary one is retried until answered.

import { type Client, createClient, type Interceptor, type Transport } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { GameService } from "../gen/scopa/v1/game_service_pb";
import { LadderService } from "../gen/scopa/v1/ladder_service_pb";
import { isTemporary } from "./errors";
import { Retries } from "./retry";
import { bearerToken } from "./token";

const ATTEMPT_TIMEOUT_MS = 10_000;

/** The folder that the page came from, so that a proxy may serve it under any path. */
export const SERVER_URL = new URL(".", location.href).href;

const authorize: Interceptor = (next) => (request) => {
  const token = bearerToken();
  if (token) request.header.set("Authorization", `Bearer ${token}`);
  return next(request);
};

const connect = createConnectTransport({ baseUrl: SERVER_URL, useBinaryFormat: true, interceptors: [authorize] });

// Any request is safe to repeat: a move names its turn, and a request that creates something has a request id.
const retrying: Transport = {
  stream: connect.stream,
  async unary(method, signal, _timeout, header, input) {
    const retries = new Retries();
    try {
      for (;;) {
        try {
          return await connect.unary(method, signal, ATTEMPT_TIMEOUT_MS, header, input);
        } catch (error) {
          if (!isTemporary(error)) throw error;
          await retries.wait(error);
        }
      }
    } finally {
      retries.reset();
    }
  },
};

export const games: Client<typeof GameService> = createClient(GameService, retrying);
export const ladders: Client<typeof LadderService> = createClient(LadderService, retrying);

/** Random, and so fit to be a secret. `crypto.randomUUID` would need HTTPS, which a home network lacks. */
export function newRequestId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

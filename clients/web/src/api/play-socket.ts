// One call of GameService.Play, over a WebSocket. Browsers allow only six HTTP streams to a host, over all tabs.

import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { Code } from "@connectrpc/connect";
import { PlayRequestSchema, type PlayResponse, PlayResponseSchema } from "../gen/scopa/v1/game_service_pb";
import { refusal } from "./errors";
import { SERVER_URL } from "./services";
import { bearerToken } from "./token";

/** A failed call closes the socket with this plus its status code, and with the text "REASON: message". */
const STATUS_CLOSE_CODE = 4000;

/** Sends one request once the socket is open, and passes on each response. Play never ends well, so the promise only rejects. */
export function play(
  firstRequest: () => MessageInitShape<typeof PlayRequestSchema>,
  receive: (response: PlayResponse) => void,
  signal: AbortSignal,
): Promise<never> {
  return new Promise((_, reject) => {
    const url = `${SERVER_URL.replace(/^http/, "ws")}scopa.v1.GameService/Play`;
    const socket = new WebSocket(url, ["scopa.v1.proto", `bearer.${bearerToken()}`]);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => socket.send(toBinary(PlayRequestSchema, create(PlayRequestSchema, firstRequest())));
    socket.onmessage = ({ data }) => receive(fromBinary(PlayResponseSchema, new Uint8Array(data)));
    socket.onclose = ({ code, reason }) => {
      const status = code > STATUS_CLOSE_CODE ? code - STATUS_CLOSE_CODE : Code.Unavailable;
      reject(refusal(status, reason.match(/^[A-Z_]+/)?.[0] ?? ""));
    };
    signal.addEventListener("abort", () => {
      socket.close();
      reject(signal.reason); // at once, because a dead connection takes long to close
    });
  });
}

// Runs in Chromium. `window.descriptors` is the service's FileDescriptorSet, in base64.
import { createFileRegistry, fromBinary, fromJson, toBinary, toJson } from "@bufbuild/protobuf";
import { base64Decode } from "@bufbuild/protobuf/wire";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { Code, createClient } from "@connectrpc/connect";
import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-web";

const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, base64Decode(window.descriptors)));
const service = registry.getService("scopa.v1.GameService");
const { input, output } = service.method.play;

// Plays one deal against a house bot with connect-web, and then asks for a match that does not exist.
window.playByCalls = async ({ baseUrl, protocol, useBinaryFormat, name }) => {
  const createTransport = protocol === "connect" ? createConnectTransport : createGrpcWebTransport;
  const client = createClient(service, createTransport({ baseUrl, useBinaryFormat }));
  const options = { headers: { authorization: `Bearer ${(await client.register({ name })).token}` } };
  const { snapshot } = await client.createMatch({ invitees: ["greedy"], rules: { target: 1 } }, options);
  const matchId = snapshot.match.id;
  for await (const { updates } of client.watchMatch({ matchId, afterSequence: 0 }, options)) {
    for (const update of updates) {
      const view = update.kind.value.kind?.value?.view;
      if (view?.legalMoves.length) {
        await client.makeMove({ matchId, turn: view.turn, move: view.legalMoves[0] }, options);
      }
    }
  }
  const { match } = (await client.getMatch({ matchId }, options)).snapshot;
  const failures = [
    await client.getMatch({ matchId: "none" }, options).catch((error) => error),
    await client.watchMatch({ matchId: "none" }, options)[Symbol.asyncIterator]().next().catch((error) => error),
  ];
  return {
    outcome: toJson(registry.getMessage("scopa.v1.Outcome"), match.outcome),
    errors: failures.map((error) => [Code[error.code], error.metadata.get("scopa-reason"), error.details[0].type]),
  };
};

// Plays the player's matches on the browser's own WebSocket, until one ends or the server closes it.
window.playBySocket = ({ url, format, token }) =>
  new Promise((resolve) => {
    const socket = new WebSocket(url, [`scopa.v1.${format}`, `bearer.${token}`]);
    const send = (request) =>
      socket.send(format === "json" ? JSON.stringify(request) : toBinary(input, fromJson(input, request)));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => send({});
    socket.onclose = ({ code, reason }) => resolve({ code, reason });
    socket.onmessage = ({ data }) => {
      const response = format === "json" ? JSON.parse(data) : toJson(output, fromBinary(output, new Uint8Array(data)));
      for (const { snapshot, event } of response.updates ?? []) {
        const [matchId, view] = [snapshot?.match.id ?? event?.matchId, snapshot?.view ?? event?.turnStarted?.view];
        if (view?.legalMoves) send({ commands: [{ makeMove: { matchId, turn: view.turn, move: view.legalMoves[0] } }] });
        if (event?.matchEnded) resolve({ protocol: socket.protocol, ...event.matchEnded });
      }
    };
  });

#!/usr/bin/env node
// A Scopa bot that knows none of the rules and remembers nothing: every turn comes with its legal moves.
//
//   SCOPA_SERVER=127.0.0.1:50051 node bot.js NAME    registers NAME, unless SCOPA_TOKEN is set
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");
const { promisify } = require("node:util");
const grpc = require("@grpc/grpc-js");
const protoLoader = require("@grpc/proto-loader");

// Your strategy goes here. This one takes as many cards as it can, and prefers diamonds.
function choose(view) {
  const worth = (move) => move.captures.length + move.captures.filter((card) => card.endsWith("D")).length;
  return view.legalMoves.reduce((best, move) => (worth(move) > worth(best) ? move : best));
}

// What to send for one update, if anything. Kinds of update that this bot does not know are ignored.
function answer({ snapshot, event }) {
  const matchId = snapshot?.match.id ?? event?.matchId;
  const view = snapshot?.view ?? event?.turnStarted?.view;
  if (snapshot?.invited) return [{ joinMatch: { matchId } }];
  if (view?.legalMoves.length) return [{ makeMove: { matchId, turn: view.turn, move: choose(view) } }];
  if (event?.matchEnded) console.log(`${matchId} ended ${event.matchEnded.outcome.totals.join("-")}`);
  return [];
}

// The .proto files: those that `scopa protos proto` writes here, or else the repository's.
const definition = protoLoader.loadSync("scopa/v1/game_service.proto", {
  includeDirs: [path.join(__dirname, "proto"), path.join(__dirname, "../../../proto")],
  enums: String,
  defaults: true,
});
const { GameService } = grpc.loadPackageDefinition(definition).scopa.v1;

function connect() {
  const { SCOPA_SERVER = "127.0.0.1:50051", SCOPA_TLS, SCOPA_TLS_CA } = process.env;
  const credentials =
    SCOPA_TLS || SCOPA_TLS_CA
      ? grpc.credentials.createSsl(SCOPA_TLS_CA ? fs.readFileSync(SCOPA_TLS_CA) : null)
      : grpc.credentials.createInsecure();
  // A connection of its own each time, because the last one may have died unnoticed.
  return new GameService(SCOPA_SERVER, credentials, { "grpc.use_local_subchannel_pool": 1 });
}

async function register(name) {
  const client = connect();
  const { token } = await promisify(client.register).call(client, { name });
  client.close();
  console.log(`To be ${name} again, set SCOPA_TOKEN=${token}`);
  return token;
}

// Plays until the stream breaks. A new stream starts with a snapshot of each unfinished match,
// so there is nothing to resend: the snapshot shows any turn that still needs a move.
async function play(token) {
  const client = connect();
  const metadata = new grpc.Metadata();
  metadata.set("authorization", `Bearer ${token}`);
  const stream = client.play(metadata);
  let patience = 10_000;
  let watchdog = setTimeout(() => stream.cancel(), patience);
  try {
    stream.write({ allRules: true }); // the server waits for a first request, and this one plays any rules
    for await (const { updates, replies, heartbeat } of stream) {
      if (heartbeat) patience = 3 * heartbeat.intervalMs;
      clearTimeout(watchdog);
      watchdog = setTimeout(() => stream.cancel(), patience);

      for (const { matchId, error } of replies) if (error) console.error(`${matchId}: ${error.message}`);
      const commands = updates.flatMap(answer);
      if (commands.length) stream.write({ commands });
    }
  } finally {
    clearTimeout(watchdog);
    client.close();
  }
}

async function main() {
  const token = process.env.SCOPA_TOKEN || (await register(process.argv[2] ?? "node-bot"));
  const { UNAVAILABLE, CANCELLED, INTERNAL, RESOURCE_EXHAUSTED } = grpc.status;
  for (let delay = 100; ; delay = Math.min(2 * delay, 2000)) {
    const opened = Date.now();
    try {
      await play(token);
    } catch (error) {
      if (![UNAVAILABLE, CANCELLED, INTERNAL, RESOURCE_EXHAUSTED].includes(error.code)) throw error;
      console.error(`reconnecting: ${error.details}`);
    }
    if (Date.now() - opened > 2000) delay = 100; // the stream lasted, so reset the backoff
    await sleep(delay * (0.5 + Math.random() / 2));
  }
}

main().catch((error) => {
  console.error(error.details ? `error: ${error.details}` : error);
  process.exit(1);
});

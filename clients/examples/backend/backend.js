#!/usr/bin/env node
// A backend with its own users, matchmaking and statistics. docs/backend.md walks through it.
//
//   SCOPA_SERVER=127.0.0.1:50051 SCOPA_ADMIN_TOKEN=... PORT=8080 node backend.js state.json
"use strict";
const { randomUUID } = require("node:crypto");
const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");
const { promisify } = require("node:util");
const grpc = require("@grpc/grpc-js");
const protoLoader = require("@grpc/proto-loader");
const jose = require("jose");

const { SCOPA_SERVER = "127.0.0.1:50051", SCOPA_ADMIN_TOKEN, PORT = 8080 } = process.env;
const STATE_FILE = process.argv[2] ?? "state.json";
const CLAIMS = { issuer: "example-backend", audience: "scopa" };

// The database. Each save replaces the whole file, so after a crash it holds all of a change or none of it.

const state = fs.existsSync(STATE_FILE)
  ? JSON.parse(fs.readFileSync(STATE_FILE))
  : { key: null, waiting: null, pairings: {}, cursor: "", totals: [] };

function save() {
  fs.writeFileSync(`${STATE_FILE}.new`, JSON.stringify(state), { mode: 0o600, flush: true });
  fs.renameSync(`${STATE_FILE}.new`, STATE_FILE);
}

// Scopa. The .proto files are those that `scopa protos proto` writes here, or else the repository's.

const definition = protoLoader.loadSync("scopa/v1/admin_service.proto", {
  includeDirs: [path.join(__dirname, "proto"), path.join(__dirname, "../../../proto")],
  enums: String,
  defaults: true,
});
const { AdminService } = grpc.loadPackageDefinition(definition).scopa.v1;
const scopa = new AdminService(SCOPA_SERVER, grpc.credentials.createInsecure(), {
  "grpc.max_reconnect_backoff_ms": 2000,
});
const metadata = new grpc.Metadata();
metadata.set("authorization", `Bearer ${SCOPA_ADMIN_TOKEN}`);

// Runs `attempt` again for as long as it fails in a way that can pass.
async function retrying(attempt) {
  const { UNAVAILABLE, DEADLINE_EXCEEDED, CANCELLED, INTERNAL, RESOURCE_EXHAUSTED } = grpc.status;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (![UNAVAILABLE, DEADLINE_EXCEEDED, CANCELLED, INTERNAL, RESOURCE_EXHAUSTED].includes(error.code)) {
        throw error;
      }
      console.error(`trying again: ${error.details}`);
      await sleep(500 + 500 * Math.random());
    }
  }
}

// 1. Users. Scopa checks their tokens against our public key, and creates each player on first sight.

async function createKey() {
  const { privateKey } = await jose.generateKeyPair("ES256", { extractable: true });
  state.key = { ...(await jose.exportJWK(privateKey)), alg: "ES256", kid: randomUUID() };
  save();
}

function publicKeys() {
  const { d, ...publicPart } = state.key;
  return { keys: [publicPart] };
}

async function signToken(user, name) {
  return new jose.SignJWT({ sub: user, name, iss: CLAIMS.issuer, aud: CLAIMS.audience })
    .setProtectedHeader({ alg: state.key.alg, kid: state.key.kid })
    .setIssuedAt()
    .setExpirationTime("1h")
    .sign(await jose.importJWK(state.key));
}

// 2. Matchmaking. A pairing is saved before its match is started, and its id is the request id.
// So after a crash at any point, starting it again gives exactly one match.

function enqueue(user) {
  const playing = Object.values(state.pairings).some(({ users }) => users.includes(user));
  if (playing || state.waiting === user) return;
  if (state.waiting === null) {
    state.waiting = user;
    return save();
  }
  const id = randomUUID();
  state.pairings[id] = { users: [state.waiting, user], started: false };
  state.waiting = null;
  save();
  startMatch(id, state.pairings[id]);
}

async function startMatch(id, pairing) {
  const request = {
    requestId: id,
    players: pairing.users.map((user) => `id:${user}`),
    rules: { preset: "classic" },
    timeControl: { reserveMs: 300_000, incrementMs: 5000 },
    private: true,
    labels: { pairing: id },
  };
  const call = promisify(scopa.startMatch).bind(scopa);
  try {
    await retrying(() => call(request, metadata, { deadline: Date.now() + 10_000 }));
    pairing.started = true;
  } catch (error) {
    console.error(`cannot seat ${pairing.users.join(" and ")}: ${error.details}`); // one may be suspended
    delete state.pairings[id];
  }
  save();
}

// 3. Statistics. The cursor is saved together with the totals, so each result is counted exactly once.

async function followResults() {
  const stream = scopa.watchResults({ cursor: state.cursor }, metadata);
  let patience = 10_000;
  let watchdog = setTimeout(() => stream.cancel(), patience);
  try {
    for await (const { matches, nextCursor, heartbeat } of stream) {
      if (heartbeat) patience = 3 * heartbeat.intervalMs;
      clearTimeout(watchdog);
      watchdog = setTimeout(() => stream.cancel(), patience);

      if (!matches.length) continue;
      matches.forEach(count);
      state.cursor = nextCursor;
      save();
    }
  } finally {
    clearTimeout(watchdog);
  }
}

function count({ labels, seats, outcome }) {
  const pairing = state.pairings[labels.pairing];
  if (!pairing) return; // not one of our matches
  delete state.pairings[labels.pairing];
  if (outcome.termination === "TERMINATION_ABORTED") return;
  pairing.users.forEach((user, seat) => {
    let totals = state.totals.find((each) => each.user === user);
    if (!totals) state.totals.push((totals = { user, matches: 0, wins: 0, points: 0 }));
    totals.matches += 1;
    totals.wins += outcome.winner === seats[seat].side ? 1 : 0;
    totals.points += outcome.totals[seats[seat].side];
  });
}

// Our own HTTP API. Its login asks for no password, which is where your accounts come in.

async function answer(request) {
  const { pathname, searchParams } = new URL(request.url, "http://localhost");
  switch (`${request.method} ${pathname}`) {
    case "GET /jwks.json":
      return [200, publicKeys()];
    case "POST /login": {
      const user = searchParams.get("user");
      if (!user) return [400, { error: "say who you are: /login?user=ID&name=NAME" }];
      return [200, { token: await signToken(user, searchParams.get("name") ?? user) }];
    }
    case "POST /queue": {
      const token = request.headers.authorization?.replace("Bearer ", "");
      const verified = await jose.jwtVerify(token, jose.createLocalJWKSet(publicKeys()), CLAIMS).catch(() => null);
      if (!verified) return [401, { error: "send a token from /login" }];
      enqueue(verified.payload.sub);
      return [202, {}];
    }
    case "GET /totals":
      return [200, state.totals];
    default:
      return [404, { error: "not found" }];
  }
}

async function main() {
  if (!SCOPA_ADMIN_TOKEN) throw new Error("set SCOPA_ADMIN_TOKEN to the server's --admin-token");
  if (!state.key) await createKey();
  for (const [id, pairing] of Object.entries(state.pairings)) if (!pairing.started) startMatch(id, pairing);
  const server = http.createServer(async (request, response) => {
    const [status, body] = await answer(request);
    response.writeHead(status, { "content-type": "application/json" }).end(`${JSON.stringify(body)}\n`);
  });
  server.listen(PORT, "127.0.0.1", () => console.log(`listening on 127.0.0.1:${server.address().port}`));
  for (;;) await retrying(followResults);
}

main().catch((error) => {
  console.error(`error: ${error.details ?? error.message}`);
  process.exit(1);
});

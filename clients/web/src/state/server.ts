// What this server offers. It is read once, before the first screen is drawn.

import { create } from "@bufbuild/protobuf";
import { signal } from "@preact/signals";
import { games } from "../api/services";
import { token } from "../api/token";
import { GetServerInfoResponseSchema } from "../gen/scopa/v1/game_service_pb";

export const server = signal(create(GetServerInfoResponseSchema));

export async function loadServerInfo(): Promise<void> {
  server.value = await games.getServerInfo({ allRules: true });
}

/** The visitor is a player already, or may become one. */
export function mayPlay(): boolean {
  return token.value !== undefined || server.value.openRegistration;
}

export function mayCreateMatches(): boolean {
  return mayPlay() && (server.value.policy?.creatingMatches ?? false);
}

export function isHouseBot(player: string): boolean {
  return server.value.houseBots.includes(player);
}

/** The house bots that can play a preset. */
export function botsFor(preset: string): readonly string[] {
  return server.value.presetDetails.find((details) => details.preset === preset)?.houseBots ?? [];
}

// The matches that the report carries, as scopa/bot/report/viewer.py writes them.

import { fromBinary } from "@bufbuild/protobuf";
import { base64Decode } from "@bufbuild/protobuf/wire";
import { type Replay, ReplaySchema } from "../gen/scopa/v1/replay_pb";

export interface ReportMatch {
  number: number;
  title: string;
  forfeit: boolean;
  /** Why it ended early, or empty. */
  reason: string;
  loserSeat: number;
  /** A Replay message, gzipped, in base64. */
  replay: string;
}

export const matches: ReportMatch[] = JSON.parse(document.getElementById("replays")?.textContent ?? "[]");

export async function replayOf({ replay }: ReportMatch): Promise<Replay> {
  const unzipped = new Blob([base64Decode(replay)]).stream().pipeThrough(new DecompressionStream("gzip"));
  return fromBinary(ReplaySchema, new Uint8Array(await new Response(unzipped).arrayBuffer()));
}

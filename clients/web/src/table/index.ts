/** The cards and everything that is drawn with them. Nothing here uses the network or knows the rules. */

export { CardBack, CardFace } from "./card";
export type { Deck } from "./cards";
export { seatName } from "./names";
export { Replay } from "./replay";
export { RulesGuide } from "./rules-guide";
export type { TableState } from "./scene";
export { ScoreSheet } from "./score-sheet";
export { Table } from "./table";

/** Draws one scene. The live table and the replay both use it. */

import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import type { Match } from "../gen/scopa/v1/match_pb";
import { ActionLog, LastAction } from "./action";
import type { Deck } from "./cards";
import { Cloth } from "./cloth";
import type { Input } from "./input";
import { useMotion } from "./motion";
import { sideOf, startingAt } from "./names";
import { Side, Stock } from "./piles";
import type { Scene } from "./scene";
import { Hand, Plate } from "./seat";
import "./board.css";
import "./pieces.css";
import "./plates.css";

interface Props {
  match: Match;
  scene: Scene;
  deck: Deck;
  /** The seat that is drawn at the bottom. */
  nearSeat: number;
  /** How long the scene will last, if that is known. */
  ms?: number;
  input?: Input;
  awaySeats?: readonly number[];
  clock?: (seat: number) => ComponentChildren;
  /** Takes the place of the last move. */
  prompt?: ComponentChildren;
  /** Goes beside the near seat's name. */
  children?: ComponentChildren;
}

export function Board({ match, scene, deck, nearSeat, ms, input, awaySeats, clock, prompt, children }: Props) {
  const root = useRef<HTMLDivElement>(null);
  useMotion(root, scene, ms);
  const { view } = scene;
  const plate = (seat: number) => (
    <Plate match={match} view={view} seat={seat} away={awaySeats?.includes(seat)} clock={clock?.(seat)} />
  );
  const [, ...farSeats] = startingAt(nearSeat, match.seats.length);
  const longHands = (match.rules?.handSize ?? 0) > 5;

  return (
    <div class="t-frame" ref={root}>
      <div class="t-board" data-seats={match.seats.length} data-long-hands={longHands ? "" : undefined}>
        <div class="t-scores">
          {startingAt(sideOf(match, nearSeat), view.piles.length).map((side) => (
            <Side key={side} match={match} view={view} side={side} deck={deck} />
          ))}
          <Stock view={view} deck={deck} />
        </div>
        <div class="t-far-seats">
          {farSeats.map((seat) => (
            <div key={seat} class="t-seat">
              <Hand match={match} view={view} seat={seat} deck={deck} />
              {plate(seat)}
            </div>
          ))}
        </div>
        <Cloth match={match} scene={scene} deck={deck} input={input} />
        <div class="t-strip">{prompt || <LastAction match={match} scene={scene} deck={deck} />}</div>
        <div class="t-near-hand">
          <Hand match={match} view={view} seat={nearSeat} deck={deck} input={input} />
        </div>
        <div class="t-near-plate">
          {plate(nearSeat)}
          {children}
        </div>
      </div>
      <div class="t-flights" aria-hidden="true" />
      <ActionLog match={match} scene={scene} deck={deck} />
    </div>
  );
}

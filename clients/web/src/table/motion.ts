/**
 * Animates the cards from where one scene had them to where the next has them.
 *
 * It finds cards by `data-piece`, and where they come from and go to by `data-place`. The board is complete without it.
 */

import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Scene } from "./scene";

const FLIGHT_MS = 420;
const DEALING_GAP_MS = 35;
const EASING = "cubic-bezier(0.25, 0.7, 0.25, 1)";

type Pieces = Map<string, { element: HTMLElement; box: DOMRect }>;

function measure(root: HTMLElement | null): Pieces {
  const elements = [...(root?.querySelectorAll<HTMLElement>("[data-piece]") ?? [])];
  return new Map(
    elements.map((element) => [element.dataset.piece ?? "", { element, box: element.getBoundingClientRect() }]),
  );
}

/** The transform that puts a card whose place is `box` over `other`. */
function over(box: DOMRect, other: DOMRect): string {
  const x = other.x + other.width / 2 - box.x - box.width / 2;
  const y = other.y + other.height / 2 - box.y - box.height / 2;
  return `translate(${x}px, ${y}px) scale(${other.height / box.height})`;
}

function pileOf({ view }: Scene, piece: string): string | undefined {
  const side = view.piles.findIndex(({ cards }) => cards.includes(Number(piece)));
  return side < 0 ? undefined : `pile-${side}`;
}

/** A copy of a card that has left the board flies to its pile. */
function flyAway(layer: Element, element: HTMLElement, box: DOMRect, target: DOMRect, duration: number): void {
  const copy = document.createElement("div");
  copy.append(...[...element.children].map((child) => child.cloneNode(true)));
  const origin = layer.getBoundingClientRect();
  Object.assign(copy.style, { left: `${box.x - origin.x}px`, top: `${box.y - origin.y}px`, width: `${box.width}px` });
  layer.append(copy);
  const flight = copy.animate({ transform: ["none", over(box, target)] }, { duration, easing: "ease-in-out" });
  flight.onfinish = () => copy.remove();
}

function animate(root: HTMLElement, before: Pieces, previous: Scene, scene: Scene, duration: number): void {
  const place = (name?: string) => root.querySelector(`[data-place="${name}"]`)?.getBoundingClientRect();
  for (const { element } of before.values()) for (const flight of element.getAnimations()) flight.cancel();
  const after = measure(root);
  const action = scene.actions.at(-1);
  let dealt = 0;

  for (const [piece, { element, box }] of after) {
    const source = pileOf(previous, piece) ?? (Number(piece) === action?.played ? `hand-${action.seat}` : undefined);
    const sameDeal = scene.view.dealNumber === previous.view.dealNumber;
    const known = sameDeal ? (before.get(piece)?.box ?? place(source)) : undefined;
    const from = known ?? place("stock");
    if (!from || Math.hypot(from.x - box.x, from.y - box.y, from.height - box.height) < 1) continue;
    const delay = known ? 0 : (dealt++ * DEALING_GAP_MS * duration) / FLIGHT_MS;
    const frames = { transform: [over(box, from), "none"], opacity: [known ? 1 : 0, 1, 1, 1] };
    element.animate(frames, { duration, delay, easing: EASING, fill: "backwards" });
  }

  const layer = root.querySelector(".t-flights");
  for (const [piece, { element, box }] of before) {
    const target = after.has(piece) ? undefined : place(pileOf(scene, piece));
    if (layer && target) flyAway(layer, element, box, target, duration);
  }
}

/** `ms` is how long the scene will last, if that is known: no flight takes longer. */
export function useMotion(root: RefObject<HTMLElement | null>, scene: Scene, ms?: number): void {
  // While rendering, the page still shows the previous scene.
  const before = useMemo(() => measure(root.current), [scene]);
  const previous = useRef(scene);
  useLayoutEffect(() => {
    const wanted = !document.hidden && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (root.current && wanted)
      animate(root.current, before, previous.current, scene, Math.min(FLIGHT_MS, ms || Infinity));
    previous.current = scene;
  }, [scene]);
}

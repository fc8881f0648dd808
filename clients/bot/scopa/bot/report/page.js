// Steps through frames that the engine has worked out. Text goes into the page only as text nodes.
const byId = (id) => document.getElementById(id);
const replays = JSON.parse(byId("replays").textContent);
const [chooser, slider] = [byId("match"), byId("step")];

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function row(className, name, status, cards, played) {
  const faces = cards.split(" ").filter(Boolean).map((card) => {
    const face = element("span", "card", card);
    face.classList.toggle("red", /[♦♥]/.test(card));
    face.classList.toggle("played", card === played);
    return face;
  });
  const label = element("div", "label", element("b", "", name), element("small", "", status));
  return element("div", `row ${className}`, label, element("div", "cards", ...faces));
}

function show(wanted) {
  const { frames, seats } = replays[chooser.selectedIndex];
  const step = Math.max(0, Math.min(wanted, frames.length - 1));
  const frame = frames[step];
  slider.max = frames.length - 1;
  slider.value = step;
  const rows = seats.map((name, seat) =>
    row(seat === frame.toMove ? "seat to-move" : "seat", name, frame.status[seat], frame.hands[seat]));
  rows.splice(seats.length / 2, 0, row("table", "table", "", frame.table, frame.played));
  byId("board").replaceChildren(...rows);
  byId("notes").replaceChildren(...frame.notes.map((note) => element("p", "", note)));
  byId("place").textContent = frame.place;
}

// A link from a forfeit opens its match at the end.
function openLinkedMatch() {
  const index = replays.findIndex((replay) => location.hash === `#match-${replay.number}`);
  if (index < 0) return;
  chooser.selectedIndex = index;
  show(Infinity);
  byId("viewer").scrollIntoView();
}

if (replays.length) {
  const move = (by) => show(slider.valueAsNumber + by);
  chooser.append(...replays.map((replay) => new Option(replay.title)));
  chooser.onchange = byId("first").onclick = () => show(0);
  byId("back").onclick = () => move(-1);
  byId("next").onclick = () => move(1);
  byId("last").onclick = () => show(Infinity);
  slider.oninput = () => move(0);
  onhashchange = openLinkedMatch;
  onkeydown = (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by || event.altKey || event.metaKey) return;
    event.preventDefault();
    move(by);
  };
  byId("viewer").hidden = false;
  show(0);
  openLinkedMatch();
}

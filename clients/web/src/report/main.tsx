// The script of a ladder's report. Python writes the page, and this adds the replays.

import "../style/base.css";
import "./page.css";
import "./tables.css";
import { render } from "preact";
import { language } from "../language/language";
import { Viewer } from "./viewer";

/** Not every browser opens a closed <details> for a link that leads into it. */
function reveal(fragment: string) {
  const details = document.getElementById(fragment.slice(1))?.closest("details");
  if (details) details.open = true;
}

reveal(location.hash);
addEventListener("click", ({ target }) => reveal((target as Element).closest("a")?.hash ?? ""));

language.value = "en"; // as the rest of the report is
render(<Viewer />, document.body.appendChild(document.createElement("div")));

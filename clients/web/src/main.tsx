import "./style/base.css";
import "./style/page.css";
import { render } from "preact";
import { App } from "./app";
import { applySettings } from "./state/settings";

applySettings();
render(<App />, document.body);

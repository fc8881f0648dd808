import "./style/base.css";
import { render } from "preact";

render(<h1>Scopa</h1>, document.body);

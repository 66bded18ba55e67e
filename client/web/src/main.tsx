import { render } from "preact";
import { App } from "./App";
import { connect } from "./state/connection";
import { resumeMoves } from "./state/moves";
import { keepReadsCurrent } from "./state/reads";
import { startRouting } from "./state/router";
import { watchOtherTabs } from "./trust/identity";
import { startVerifying } from "./trust/verifier";
import "./styles/index.css";

startRouting();
keepReadsCurrent();
startVerifying();
watchOtherTabs();
connect();
resumeMoves();
document.body.replaceChildren();
render(<App />, document.body);

import { render } from "preact";
import { App } from "./App";
import { trackBalance } from "./state/balance";
import { connect } from "./state/connection";
import { watchOtherTabs } from "./state/identity";
import { resumeMoves } from "./state/moves";
import { refreshNames } from "./state/names";
import { interceptLinks } from "./state/router";
import { startVerifying } from "./state/verifier";
import "./styles/index.css";

interceptLinks();
trackBalance();
startVerifying();
watchOtherTabs();
refreshNames();
connect();
resumeMoves();
render(<App />, document.body);

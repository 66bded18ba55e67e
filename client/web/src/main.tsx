import { render } from "preact";
import { App } from "./App";
import { cacheChunksLater } from "./chunks/load";
import { connect } from "./state/connection";
import { resumeMoves } from "./state/moves";
import { keepReadsCurrent } from "./state/reads";
import { startRouting } from "./state/router";
import { resumeSpawns } from "./state/spawning";
import { watchForLocalForks } from "./trust/local-fork";
import { assignWaitingPolicy } from "./trust/policies";
import { watchOtherTabs } from "./trust/tabs";
import { startVerifying } from "./trust/verifier";
import { keepFocus } from "./ui/focus";

// Release 2 stored one policy for the whole address, under the key where a policy now waits for its ledger.
assignWaitingPolicy();
startRouting();
watchForLocalForks();
keepReadsCurrent();
startVerifying();
watchOtherTabs();
connect();
resumeMoves();
resumeSpawns();
cacheChunksLater();
keepFocus();
document.body.replaceChildren();
render(<App />, document.body);

import type { ComponentChildren } from "preact";
import { paths } from "../state/router";
import { useTitle } from "./hooks";
import { SearchBox } from "./SearchBox";

export function Missing({ children }: { children: ComponentChildren }) {
  useTitle("Not found");
  return (
    <div class="page narrow">
      <h1>Not found</h1>
      <p>
        {children} Search the ledger, or go to <a href={paths.game("infinite")}>the shared board</a>.
      </p>
      <SearchBox />
    </div>
  );
}

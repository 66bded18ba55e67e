import type { RecordKey } from "@sdk/ledger/records";
import { paths } from "../state/router";
import { absenceCheck } from "../trust/checks";
import { Proof } from "./Proof";
import { SearchBox, useTitle, type Parent } from "./parts";

/** `about` is the record that the node says does not exist, and `readAt` is when the node was asked. */
export function Missing({ children, about, readAt }: Parent & { about?: RecordKey; readAt?: number }) {
  useTitle("Not found");
  return (
    <div class="page narrow">
      <h1>
        Not found <Proof checks={about ? [absenceCheck(about)] : []} readAt={readAt} />
      </h1>
      <p>
        {children} Search the ledger, or go to <a href={paths.game("infinite")}>the shared board</a>.
      </p>
      <SearchBox />
    </div>
  );
}

import type { ComponentChildren } from "preact";
import type { RecordKey } from "../ledger/records";
import { paths } from "../state/router";
import { absenceCheck } from "../trust/checks";
import { SearchBox, useTitle } from "./parts";
import { Proof } from "./Proof";

interface Props {
  children: ComponentChildren;
  /** The record that the node says does not exist, and when the node was asked. */
  about?: RecordKey;
  readAt?: number;
}

export function Missing({ children, about, readAt }: Props) {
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

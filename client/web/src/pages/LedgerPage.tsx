import { ledger } from "../state/connection";
import { paths } from "../state/router";
import { number } from "../text";
import { predecessorsCheckpoint, trusted } from "../trust/identity";
import { allEntries } from "../trust/lists";
import { lastRound } from "../trust/verifier";
import { ChecksCard } from "../ui/ChecksCard";
import { Feed } from "../ui/Feed";
import { Paged } from "../ui/Paged";
import { Card, Fact, Intro, SaveLink, SearchBox } from "../ui/parts";

export function LedgerPage() {
  return (
    <div class="page">
      <Intro title="Ledger" aside={<SearchBox />}>
        Every move ever made, in a signed log that can only grow.
      </Intro>
      <div class="columns entries">
        <Card title="Entries" aside={<Extent />}>
          <Paged pageAt={allEntries} followMs={1000} empty="Nobody has moved yet.">
            {(records) => <Feed records={records} />}
          </Paged>
        </Card>
        <div class="stack">
          <ChecksCard />
          <About />
        </div>
      </div>
    </div>
  );
}

/** Shows the signed size, not the size that the node reports. */
const Extent = () =>
  lastRound.value &&
  trusted.value?.id === ledger.value?.id && (
    <small>
      {number(lastRound.value.checkpoint.size)}, from the <a href={paths.entry(0)}>genesis</a> on
    </small>
  );

function About() {
  const info = ledger.value;
  if (!info) return null;
  return (
    <Card title="This ledger">
      <dl class="facts">
        <Fact name="Id">
          <code>{info.id}</code>
        </Fact>
        <Fact name="Key">
          <code>{info.key}</code>
        </Fact>
        <SuccessionFacts id={info.id} />
        <Fact name="Board">
          {info.dim}x{info.dim}
        </Fact>
        <Fact name="Node">
          {info.role.replace("_", "-")}, version {info.version}
        </Fact>
      </dl>
    </Card>
  );
}

function SuccessionFacts({ id }: { id: string }) {
  const succession = trusted.value?.id === id ? trusted.value.succession : undefined;
  if (!succession) return null;
  const note = predecessorsCheckpoint(id);
  return (
    <Fact name="Successor">
      since <a href={paths.entry(succession.index)}>entry {number(succession.index)}</a>.{" "}
      {note && (
        <SaveLink name="predecessor.checkpoint" text={note}>
          Save the old checkpoint
        </SaveLink>
      )}
    </Fact>
  );
}

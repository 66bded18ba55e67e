import type { ComponentChildren } from "preact";
import { api, isRefusal } from "../ledger/api";
import type { LedgerInfo } from "../ledger/types";
import { logSize } from "../state/connection";
import { heir, predecessorsCheckpoint, trusted } from "../state/identity";
import { navigate, paths } from "../state/router";
import { alarms, checkpoint, provenMoves, stepsChecked, unprovenMoves } from "../state/verifier";
import { count, isHash, number, parseWhole, pastedHex } from "../text";
import { Feed } from "../ui/Feed";
import { download } from "../ui/files";
import { usePages, useTitle } from "../ui/hooks";
import { Icon } from "../ui/Icon";
import { Card, Failure, Form, Paged } from "../ui/parts";
import { useRevision } from "../ui/use-revision";

const loadEntries = (cursor?: string) => api.entries({ cursor, limit: 20 });
const always = () => true;

/** Ids and accounts look alike. An account is tried first, since asking for one never fails. */
async function find(query: string): Promise<string> {
  const index = parseWhole(query.replace(/^#|,/g, ""));
  if (index !== undefined && index < logSize.value) return paths.entry(index);
  if (index !== undefined)
    throw new Error(`There is no entry ${number(index)}: the last is ${number(logSize.value - 1)}.`);
  if (!isHash(query))
    throw new Error("Give an entry’s index, or the 64 hex digits of a transaction id or an account.");

  const { nonce, tokens, credits } = await api.account(query);
  if (nonce + tokens + credits > 0) return paths.account(query);
  try {
    return paths.entry((await api.transaction(query)).index);
  } catch (error) {
    throw isRefusal(error, "not_found")
      ? new Error("The ledger has no transaction or account with that id.")
      : error;
  }
}

export function LedgerPage({ info }: { info: LedgerInfo }) {
  const pages = usePages(loadEntries, useRevision(always));
  useTitle("Ledger");
  return (
    <div class="page">
      <div class="intro">
        <div>
          <h1>Ledger</h1>
          <p class="quiet">Every move ever made, in a signed log that can only grow.</p>
        </div>
        <Form class="row search" onSubmit={async (field) => navigate(await find(pastedHex(field("query"))))}>
          <input
            class="grow"
            name="query"
            type="search"
            required
            aria-label="Index, id or account"
            placeholder="Index, id or account"
          />
          <button>Find</button>
        </Form>
      </div>
      <div class="columns entries">
        <Card
          title="Entries"
          aside={
            <small>
              {number(logSize.value)}, from the <a href={paths.entry(0)}>genesis</a> on
            </small>
          }
        >
          <Paged pages={pages} empty="Nobody has moved yet.">
            {(records) => <Feed records={records} />}
          </Paged>
        </Card>
        <div class="stack">
          <Checks />
          <Card title="This ledger">
            <dl class="facts">
              <dt>Id</dt>
              <dd>
                <code>{info.id}</code>
              </dd>
              <dt>Key</dt>
              <dd>
                <code>{info.key}</code>
              </dd>
              <Inheritance id={info.id} />
              <dt>Board</dt>
              <dd>
                {info.dim}x{info.dim}
              </dd>
              <dt>Node</dt>
              <dd>
                {info.role.replace("_", "-")}, version {info.version}
              </dd>
            </dl>
          </Card>
        </div>
      </div>
    </div>
  );
}

function Inheritance({ id }: { id: string }) {
  const succession = trusted.value?.id === id ? trusted.value.succession : undefined;
  if (!succession) return null;
  const note = predecessorsCheckpoint(id);
  return (
    <>
      <dt>Heir</dt>
      <dd>
        since <a href={paths.entry(succession.index)}>entry {number(succession.index)}</a>.{" "}
        {note && (
          <button class="plain" onClick={() => download("predecessor.checkpoint", note)}>
            Save the old checkpoint
          </button>
        )}
      </dd>
    </>
  );
}

function Checks() {
  const signed = heir.value ? undefined : checkpoint.value;
  const [proven, waiting] = [heir.value ? [] : provenMoves.value, unprovenMoves.value.length];
  const newest = proven.at(-1);
  return (
    <Card title="Checked by this browser">
      {alarms.value.length > 0 && <Failure>A check failed: see the warning above.</Failure>}
      <ul class="checks">
        <Check name="The checkpoint" done={Boolean(signed)}>
          {signed ? (
            <>
              The ledger’s key signed a log of {count(signed.size, "entry", "entries")}, which extends each
              one seen here before.{" "}
              <button class="plain" onClick={() => download("checkpoint", signed.note)}>
                Save it
              </button>
            </>
          ) : (
            "No good signature has been seen yet."
          )}
        </Check>
        <Check name="Your moves" done={proven.length > 0 && waiting === 0}>
          {count(proven.length, "move")} of this visit proven to be in the log
          {waiting > 0 && `, and ${waiting} not`}.{" "}
          {newest !== undefined && <a href={paths.entry(newest)}>See the latest proof</a>}
        </Check>
        <Check name="The rule" done={stepsChecked.value > 0}>
          {count(stepsChecked.value, "step")} that you watched, worked out again here and found right.
        </Check>
      </ul>
      <small>
        To replay the whole log: <code>lifeledger audit {location.origin}</code>
      </small>
    </Card>
  );
}

function Check({ name, done, children }: { name: string; done: boolean; children: ComponentChildren }) {
  return (
    <li class={done ? "alive" : "quiet"}>
      <Icon name={done ? "checked" : "minus"} />
      <div>
        <strong>{name}</strong>
        <small>{children}</small>
      </div>
    </li>
  );
}

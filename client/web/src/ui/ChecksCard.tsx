import { stepsChecked } from "../game/frame";
import { HOME } from "../home";
import { paths } from "../state/router";
import { count, entries } from "../text";
import { alarms } from "../trust/alarms";
import { UntrustedLedger } from "../trust/identity";
import { provedSize } from "../trust/pending-checks";
import { awaitedReceipts, provedReceipts } from "../trust/receipts";
import { lastRound, roundFailure } from "../trust/verifier";
import { Icon } from "./Icon";
import { Card, Failure, SaveLink, type Parent } from "./parts";

export function ChecksCard() {
  const isOtherLedger = roundFailure.value?.error instanceof UntrustedLedger;
  const { checkpoint, seal } = isOtherLedger ? {} : (lastRound.value ?? {});
  const [proven, waiting] = [isOtherLedger ? [] : provedReceipts.value, awaitedReceipts.value.length];
  const newest = proven.at(-1);
  return (
    <Card title="Checked by this browser">
      {alarms.value.length > 0 && <Failure>A check failed: see the warning above.</Failure>}
      <ul class="checks">
        <Item name="The checkpoint" done={Boolean(checkpoint)}>
          {checkpoint ? (
            <>
              The ledger’s key signed a log of {entries(checkpoint.size)}, which extends each one seen here
              before.{" "}
              <SaveLink name="checkpoint" text={checkpoint.note}>
                Save it
              </SaveLink>
            </>
          ) : (
            "No good signature has been seen yet."
          )}
        </Item>
        <Item name="The seal" done={Boolean(seal) && provedSize.value > 0}>
          {seal ? (
            <>
              It also signed every board and balance as they stood after {entries(seal.checkpoint.size)}.{" "}
              <SaveLink name="seal" text={seal.text}>
                Save the seal
              </SaveLink>
            </>
          ) : (
            "None has been seen yet."
          )}
        </Item>
        <Item name="Your moves" done={proven.length > 0 && waiting === 0}>
          {count(proven.length, "move")} of this visit proven to be in the log
          {waiting > 0 && `, and ${waiting} not`}.{" "}
          {newest !== undefined && <a href={paths.entry(newest)}>See the latest proof</a>}
        </Item>
        <Item name="The rule" done={stepsChecked.value > 0}>
          {count(stepsChecked.value, "step")} that you watched, recomputed here and found correct.
        </Item>
      </ul>
      <small>
        To replay the whole log: <code>lifeledger audit {location.origin + HOME}</code>
      </small>
    </Card>
  );
}

function Item({ name, done, children }: Parent & { name: string; done: boolean }) {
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

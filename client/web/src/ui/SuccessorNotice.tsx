import { followSuccessor, type Successor } from "../trust/identity";
import { givenPolicy } from "../trust/policies";
import { entries } from "../text";
import { Banner } from "./Banner";
import { download } from "./files";

export function SuccessorNotice({ successor }: { successor: Successor }) {
  const { key, succession, earlier, extendsSeen } = successor;
  const seen = earlier.checkpoint;
  return (
    <Banner loud={!extendsSeen}>
      <strong>
        {extendsSeen
          ? "This ledger has passed to a successor, under a new key."
          : "This ledger has passed to a successor that has diverged from what you saw."}
      </strong>
      <p>
        The succession comes after {entries(succession.index)}.{" "}
        {extendsSeen
          ? "Its log extends all that this browser had seen."
          : `Like a fork, its log does not extend the ${entries(seen?.size ?? 0)} that the old key signed: moves that you saw, perhaps your own, are lost here.`}{" "}
        {succession.follows !== earlier.id &&
          "It does not follow your ledger directly: there was another succession, or this one is illegal, and an audit decides."}
      </p>
      <p>
        New key: <code>{key}</code>
      </p>
      <p>
        Anyone can make a successor, so get its key by a second channel too, such as from an operator whom you
        know. Until you follow it, you can look but not move. Your wallet carries over.{" "}
        {givenPolicy.value &&
          "Your policy stays with the old ledger, so no validator counts here until you give one again."}
      </p>
      <p class="row">
        <button onClick={() => followSuccessor(successor)}>Follow the successor</button>
        {seen && (
          <button onClick={() => download("predecessor.checkpoint", seen.note)}>
            Save the old checkpoint
          </button>
        )}
      </p>
    </Banner>
  );
}

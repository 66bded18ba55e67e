import { useState } from "preact/hooks";
import { sizeText } from "@sdk/life/board";
import { ruleText } from "@sdk/life/rule";
import { Thumbnail } from "../board/canvas";
import { ago, count } from "../text";
import { IconButton } from "../ui/Icon";
import { Card, Failure } from "../ui/parts";
import { cannotStore, discard, savedDrafts, type SavedDraft } from "./saved-drafts";
import { current, openDraft } from "./session";

const SHOWN_AT_FIRST = 4;

export function DraftsCard() {
  const [most, setMost] = useState(SHOWN_AT_FIRST);
  const others = savedDrafts.value.filter((stored) => stored !== current.value);
  if (others.length === 0 && !cannotStore.value) return null;
  return (
    <Card title="Earlier drafts">
      {cannotStore.value && <Failure>This browser cannot store your drafts. Save them as files.</Failure>}
      <ul class="drafts">
        {others.slice(0, most).map((stored) => (
          <DraftRow key={stored.id} stored={stored} />
        ))}
      </ul>
      {others.length > most && (
        <button class="plain" onClick={() => setMost(most + 20)}>
          Show older ones
        </button>
      )}
    </Card>
  );
}

function DraftRow({ stored }: { stored: SavedDraft }) {
  const { board, rule, savedAt } = stored;
  const words = `${count(board.population(), "cell")}, ${ruleText(rule)}`;
  return (
    <li class="row">
      <button onClick={() => openDraft(stored)}>
        <Thumbnail board={board} label="Open the draft of" />
        <span>
          {words}
          <small>
            {sizeText(board)} · {ago(Date.now() - savedAt)}
          </small>
        </span>
      </button>
      <IconButton
        icon="clear"
        label={`Delete the draft of ${words}`}
        onClick={() => confirm("Delete this draft?") && discard(stored)}
      />
    </li>
  );
}

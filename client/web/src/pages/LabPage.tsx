import { useEffect, useLayoutEffect } from "preact/hooks";
import { editor } from "../lab/bench";
import { BoardCard, LibraryCard } from "../lab/BoardCard";
import { FileCard } from "../lab/FileCard";
import { decodeDraft } from "../lab/link";
import { RuleCard } from "../lab/RuleCard";
import { Spawn } from "../lab/Spawn";
import { useShortcuts } from "../lab/use-shortcuts";
import { Workbench } from "../lab/Workbench";
import { replaceAddress, route } from "../state/router";
import { notify } from "../state/toasts";
import { messageOf } from "../text";
import { useTitle } from "../ui/hooks";

/** The link is an edit like any other, so Undo brings back the draft that it replaced. */
function openLink(fragment: string): void {
  try {
    editor.edit(decodeDraft(fragment));
    replaceAddress("/lab");
  } catch (error) {
    notify(`This link holds no draft. ${messageOf(error)}`, "error");
  }
}

export function LabPage() {
  const visit = route.value;
  useTitle("Lab");
  useShortcuts();
  useEffect(() => () => editor.pause(), []);
  useLayoutEffect(() => {
    if (visit.fragment) openLink(visit.fragment);
  }, [visit]);

  return (
    <div class="stage">
      <Workbench />
      <div class="lead">
        <h1>Lab</h1>
        <Spawn />
      </div>
      <div class="side">
        <RuleCard />
        <BoardCard />
        <LibraryCard />
        <FileCard />
      </div>
    </div>
  );
}

import { useEffect, useLayoutEffect } from "preact/hooks";
import { RELEASE_1_LINK_WARNING } from "../earlier-releases";
import { BoardCard, LibraryCard } from "../lab/BoardCard";
import { DraftsCard } from "../lab/DraftsCard";
import { FileCard } from "../lab/FileCard";
import { RuleCard } from "../lab/RuleCard";
import { SearchCard } from "../lab/SearchCard";
import { Spawn } from "../lab/Spawn";
import { Workbench } from "../lab/Workbench";
import { decodeDraft } from "../lab/read-link";
import { editor, isReady, openDraft, startSession } from "../lab/session";
import { useShortcuts } from "../lab/use-shortcuts";
import { paths, replaceAddress, route } from "../state/router";
import { notify } from "../state/toasts";
import { messageOf } from "../text";
import { useTitle, Waiting } from "../ui/parts";

function openLink(fragment: string): void {
  try {
    const draft = decodeDraft(fragment);
    const notes = [
      openDraft(draft) && "Your own draft is under Earlier drafts.",
      !draft.isWhole && RELEASE_1_LINK_WARNING,
    ];
    notify(["Opened the link.", ...notes].filter(Boolean).join(" "));
    replaceAddress(paths.lab);
  } catch (error) {
    notify(
      `This link was not opened. ${error instanceof URIError ? "It is cut short or damaged." : messageOf(error)}`,
      "error",
    );
  }
}

export function LabPage() {
  useLayoutEffect(startSession, []);
  return isReady.value ? <Lab /> : <Waiting />;
}

function Lab() {
  const visit = route.value;
  useTitle("Lab");
  useShortcuts();
  useEffect(() => () => editor.pause(), []);
  useLayoutEffect(() => {
    if (visit.fragment) openLink(visit.fragment);
  }, [visit]);

  return (
    <div class="stage lab">
      <Workbench />
      <div class="lead">
        <h1>Lab</h1>
        <Spawn />
      </div>
      <div class="side">
        <SearchCard />
        <RuleCard />
        <DraftsCard />
        <BoardCard />
        <LibraryCard />
        <FileCard />
      </div>
    </div>
  );
}

import { useState } from "preact/hooks";
import type { Board } from "@sdk/life/board";
import { LIFE, ruleText, type Rule } from "@sdk/life/rule";
import { writeRle } from "@sdk/patterns/rle";
import { parseWhole } from "@sdk/text";
import { LAYOUTS, type Choices, type Layout } from "../patterns/layout";
import { toGif, toPng } from "../patterns/pictures";
import { writeGrid, writePlaintext, writeRows } from "../patterns/write";
import { paths } from "../state/router";
import { attempt, notify } from "../state/toasts";
import { copy, download } from "../ui/files";
import { Button, Card, FileButton, Form, Menu } from "../ui/parts";
import { encodeDraft } from "./link";
import { choices, editor, openFile, openText, reading, requireTypedRule } from "./session";

const GIF_FRAMES = 100;
/** Chromium does not open a longer URL. */
const MAX_LINK_LENGTH = 2_000_000;

interface Format {
  name: string;
  extension: string;
  write: (board: Board, rule: Rule) => BlobPart | Promise<BlobPart>;
  holdsRule?: true;
}

const FORMATS: Format[] = [
  { name: "RLE", extension: "rle", write: writeRle, holdsRule: true },
  { name: "Plaintext", extension: "cells", write: writePlaintext, holdsRule: true },
  { name: "Grid", extension: "txt", write: (board) => writeGrid(board) },
  { name: "CSV", extension: "csv", write: (board) => writeGrid(board, ",") },
  { name: "Rows", extension: "rows", write: writeRows },
  { name: "PNG", extension: "png", write: toPng },
  { name: "GIF", extension: "gif", write: (board, rule) => toGif(board, rule, GIF_FRAMES) },
];

async function copyLink(): Promise<void> {
  requireTypedRule();
  const link = `${location.origin}${paths.lab}#${encodeDraft(editor.draft.value)}`;
  if (link.length > MAX_LINK_LENGTH) throw new Error("This draft is too large for a link. Save it as RLE.");
  await copy(link, "Link");
}

/** They apply to the next pattern that is pasted, opened or dropped. */
function ReadingChoices() {
  const { layout = "", skipLines = "", hasOwnRule = false } = choices.value;
  const choose = (change: Choices) => (choices.value = { ...choices.value, ...change });
  return (
    <>
      <Menu
        label="Read as"
        options={Object.entries({ "": "Detect the format", ...LAYOUTS })}
        value={layout}
        onChoose={(chosen) => choose({ layout: (chosen || undefined) as Layout | undefined })}
      />
      <div class="row wrap bottom">
        <label class="grow">
          Skip lines
          <input
            type="number"
            min={0}
            placeholder="0"
            value={skipLines}
            onInput={({ currentTarget }) => choose({ skipLines: parseWhole(currentTarget.value) })}
          />
        </label>
        <label class="option row">
          <input
            type="checkbox"
            checked={hasOwnRule}
            onChange={({ currentTarget }) => choose({ hasOwnRule: currentTarget.checked })}
          />
          Keep the lab’s rule
        </label>
      </div>
    </>
  );
}

export function FileCard() {
  const [saving, setSaving] = useState<string>();

  async function save({ name, extension, write, holdsRule }: Format) {
    requireTypedRule();
    const { board, rule } = editor;
    setSaving(name);
    try {
      download(`pattern.${extension}`, await write(board, rule));
      if (!holdsRule && ruleText(rule) !== ruleText(LIFE))
        notify(`Saved as ${name}, which does not hold the rule ${ruleText(rule)}. RLE and Plaintext do.`);
    } finally {
      setSaving(undefined);
    }
  }

  return (
    <Card
      title="Open and save"
      aside={
        <button class="plain" onClick={() => attempt(copyLink)}>
          Copy a link
        </button>
      }
    >
      <Form class="stack tight" onSubmit={(field) => openText(field("pattern"))}>
        <textarea
          name="pattern"
          rows={2}
          required
          aria-label="Pattern text"
          placeholder="Paste RLE, a drawing, a table or row integers, or drop a file anywhere"
        />
        <ReadingChoices />
        <div class="row">
          <button>Load text</button>
          <FileButton onFile={openFile}>Open a file</FileButton>
        </div>
      </Form>
      {reading.value?.draft === editor.draft.value && (
        <p role="status">
          <small>{reading.value.said}</small>{" "}
          <small class="caution">{reading.value.warnings.join(" ")}</small>
        </p>
      )}
      <div class="row wrap formats" role="group" aria-label="Save as">
        <small>Save as</small>
        {FORMATS.map((format) => (
          <Button
            key={format.name}
            class="plain"
            disabled={saving !== undefined}
            onClick={() => attempt(() => save(format))}
          >
            {format.name === saving ? "Saving…" : format.name}
          </Button>
        ))}
      </div>
    </Card>
  );
}

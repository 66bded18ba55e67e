import { useEffect } from "preact/hooks";
import { crop, flipAcross, flipDown, rotateClockwise } from "@sdk/life/edit";
import { writeRle } from "@sdk/patterns/rle";
import { attempt, notify } from "../state/toasts";
import { editor, openFile, openText, tool } from "./session";
import { clear, insert, transform } from "./tools";

const KEYS: Record<string, () => unknown> = {
  d: () => (tool.value = "draw"),
  e: () => (tool.value = "erase"),
  s: () => (tool.value = "select"),
  p: () => (tool.value = "pan"),
  r: () => transform(editor, rotateClockwise),
  x: () => transform(editor, flipAcross),
  y: () => transform(editor, flipDown),
  delete: () => clear(editor),
  backspace: () => clear(editor),
  escape: () => (editor.selection.value = undefined),
  " ": () => editor.toggleRunning(),
  ".": () => editor.stepForward(),
  ",": () => editor.stepBack(),
  "ctrl+z": () => editor.undo(),
  "ctrl+shift+z": () => editor.redo(),
  "ctrl+y": () => editor.redo(),
};

const isIn = ({ target }: Event, selector: string) => target instanceof Element && target.matches(selector);
const isTyping = (event: Event) => isIn(event, "input:not([type=range]), textarea, select");

function onKey(event: KeyboardEvent): void {
  const held = event.ctrlKey || event.metaKey ? `ctrl+${event.shiftKey ? "shift+" : ""}` : "";
  const action = KEYS[held + event.key.toLowerCase()];
  if (!action || event.altKey || isTyping(event) || (event.key === " " && isIn(event, "button, summary")))
    return;
  event.preventDefault();
  attempt(action);
}

/** The selection that was last copied here. Pasting it adds it to the board, while other text replaces the board. */
let copied: { text: string; paste: () => void } | undefined;

function onCopy(event: ClipboardEvent): void {
  if (isTyping(event) || getSelection()?.toString()) return;
  event.preventDefault();
  const selection = editor.selection.value;
  const piece = selection ? crop(editor.board, selection) : editor.board;
  const text = writeRle(piece, editor.rule);
  const paste = () => {
    insert(editor, piece);
    tool.value = "select";
  };
  copied = selection && { text, paste };
  event.clipboardData?.setData("text/plain", text);
  notify("Copied as RLE.");
}

function receive(event: Event, data: DataTransfer | null): void {
  const text = data?.getData("text/plain").replaceAll("\r\n", "\n") ?? "";
  // A spreadsheet copies a picture of its cells along with their text. A file manager copies a file with its name.
  const file = [...(data?.files ?? [])].find(({ type }) => !text || !type.startsWith("image/"));
  if (!file && isTyping(event)) return;
  event.preventDefault();
  if (file) attempt(() => openFile(file));
  else attempt(text === copied?.text ? copied.paste : () => openText(text));
}

/** The lab's keys, clipboard and drop target. */
export function useShortcuts(): void {
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    document.addEventListener("keydown", onKey, { signal });
    document.addEventListener("copy", onCopy, { signal });
    document.addEventListener("paste", (event) => receive(event, event.clipboardData), { signal });
    document.addEventListener("drop", (event) => receive(event, event.dataTransfer), { signal });
    document.addEventListener("dragover", (event) => event.preventDefault(), { signal });
    return () => controller.abort();
  }, []);
}

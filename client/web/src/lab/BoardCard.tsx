import { MAX_SIDE, sizeText } from "@sdk/life/board";
import { fits, resize } from "@sdk/life/edit";
import { LIFE } from "@sdk/life/rule";
import { place } from "@sdk/patterns/pattern";
import { Thumbnail } from "../board/canvas";
import { LIBRARY } from "../patterns/library";
import { readPattern } from "../patterns/read";
import { notify } from "../state/toasts";
import { number, parseCount } from "../text";
import { Card, Form } from "../ui/parts";
import { density, editor, openUnderRule } from "./session";

function readSide(typed: string): number {
  const side = parseCount(typed);
  if (!side || side > MAX_SIDE) throw new Error(`A side is a whole number from 1 to ${number(MAX_SIDE)}.`);
  return side;
}

export function BoardCard() {
  const { board } = editor.draft.value;
  const setSize = (field: (name: string) => string) =>
    editor.edit({
      board: resize(editor.board, { width: readSide(field("width")), height: readSide(field("height")) }),
    });
  const side = { inputMode: "numeric", required: true } as const;

  return (
    <Card title="Board">
      <Form key={sizeText(board)} class="row bottom" onSubmit={setSize}>
        <label class="grow">
          Width <input name="width" defaultValue={board.width} {...side} />
        </label>
        <label class="grow">
          Height <input name="height" defaultValue={board.height} {...side} />
        </label>
        <button>Resize</button>
      </Form>
      <label>
        Density of Random fill: {density.value}%
        <input
          type="range"
          min={1}
          max={99}
          value={density.value}
          onInput={(event) => (density.value = event.currentTarget.valueAsNumber)}
        />
      </label>
    </Card>
  );
}

const CLASSICS = Object.entries(LIBRARY).map(([name, rle]) => {
  const pattern = readPattern(rle);
  const side = Math.max(pattern.live?.cells.width ?? 0, pattern.live?.cells.height ?? 0) + 4;
  return { name, pattern, picture: place(pattern, { width: side, height: side }) };
});

function openClassic({ name, pattern, picture }: (typeof CLASSICS)[number]): void {
  const board = place(pattern, fits(picture, editor.board) ? editor.board : undefined);
  const change = openUnderRule({ board, rule: LIFE });
  if (change) notify(`${name} is a pattern of Life. ${change}`);
}

export function LibraryCard() {
  return (
    <Card title="Classics" aside={<small>of B3/S23</small>}>
      <div class="library">
        {CLASSICS.map((classic) => (
          <button key={classic.name} aria-label={classic.name} onClick={() => openClassic(classic)}>
            <Thumbnail board={classic.picture} label={classic.name} />
            {classic.name}
          </button>
        ))}
      </div>
    </Card>
  );
}

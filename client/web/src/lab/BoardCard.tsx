import { useState } from "preact/hooks";
import { Thumbnail } from "../board/canvas";
import { MAX_SIDE, sizeText } from "../life/board";
import { fits, resize } from "../life/edit";
import { LIBRARY } from "../patterns/library";
import { place } from "../patterns/pattern";
import { readPattern } from "../patterns/read";
import { Card, Form } from "../ui/parts";
import { editor, openDraft } from "./session";
import { randomise } from "./tools";

export function BoardCard() {
  const [percent, setPercent] = useState(35);
  const { board } = editor.draft.value;
  const setSize = (field: (name: string) => string) =>
    editor.edit({
      board: resize(editor.board, { width: Number(field("width")), height: Number(field("height")) }),
    });
  const side = { type: "number", min: 1, max: MAX_SIDE, required: true } as const;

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
      <div class="row bottom">
        <label class="grow">
          Density {percent}%
          <input
            type="range"
            min={1}
            max={99}
            value={percent}
            onInput={(event) => setPercent(event.currentTarget.valueAsNumber)}
          />
        </label>
        <button onClick={() => randomise(editor, percent / 100)}>Random fill</button>
      </div>
    </Card>
  );
}

const CLASSICS = Object.entries(LIBRARY).map(([name, rle]) => {
  const pattern = readPattern(rle);
  const side = Math.max(pattern.live?.cells.width ?? 0, pattern.live?.cells.height ?? 0) + 4;
  return { name, pattern, picture: place(pattern, { width: side, height: side }) };
});

export function LibraryCard() {
  return (
    <Card title="Classics" aside={<small>of B3/S23</small>}>
      <div class="library">
        {CLASSICS.map(({ name, pattern, picture }) => (
          <button
            key={name}
            aria-label={name}
            onClick={() =>
              openDraft({
                board: place(pattern, fits(picture, editor.board) ? editor.board : undefined),
                rule: editor.rule,
              })
            }
          >
            <Thumbnail board={picture} label={name} />
            {name}
          </button>
        ))}
      </div>
    </Card>
  );
}

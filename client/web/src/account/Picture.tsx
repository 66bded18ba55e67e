// A token's id is the generation of Infinite in which it was minted. That generation's board is its picture.
import { useMemo, useRef } from "preact/hooks";
import type { Generation } from "@sdk/ledger/types";
import { LIFE, ruleText } from "@sdk/life/rule";
import { api } from "../api";
import { Thumbnail } from "../board/canvas";
import { frameOf, pastFrameOf, type Frame } from "../game/frame";
import { useRead } from "../state/reads";
import { gameCheck } from "../trust/checks";
import { Mark, Proof, useUnanswered } from "../ui/Proof";

/** Cells can still be revived in the newest generation, so it is also checked against the seal. */
function newestFrame(newest: Generation): Frame {
  const frame = frameOf("infinite", newest);
  const game = { game: "infinite", owner: null, rule: ruleText(LIFE), generation: frame.generation } as const;
  return { ...frame, checks: [...frame.checks, gameCheck(game, frame.board)] };
}

/** The pictures of these tokens that have loaded so far, by token id. */
export function usePictures(ids: number[]): { frames: Map<number, Frame>; readAt: number } {
  // The newest generation is needed only until it is later than all of these tokens.
  const reached = useRef(0);
  const isNeeded = ids.some((id) => id >= reached.current);
  const latest = useRead(isNeeded ? api.latestGenerations("infinite", 1) : undefined, { followMs: 1000 });
  const newest = latest.value?.[0];
  reached.current = Math.max(reached.current, newest?.generation ?? 0);

  const wanted = [...new Set(ids.flatMap((id) => (id < reached.current ? [id, id + 1] : [])))];
  const past = useRead(wanted.length > 0 ? api.generationsAt("infinite", wanted) : undefined).value;
  const frames = useMemo(() => {
    const found = (past ?? []).flatMap((served, i) => {
      const after = past?.[i + 1];
      return after?.generation === served.generation + 1
        ? [pastFrameOf("infinite", [undefined, served, after], LIFE)]
        : [];
    });
    if (newest) found.push(newestFrame(newest));
    return new Map(found.map((frame) => [frame.generation, frame]));
  }, [past, newest]);
  return { frames, readAt: latest.readAt };
}

export function Picture({ frame, readAt }: { frame?: Frame; readAt: number }) {
  useUnanswered(!frame);
  return (
    <span class="marked">
      {frame ? (
        <Thumbnail board={frame.board} revived={frame.revived} label={`Generation ${frame.generation}`} />
      ) : (
        <span class="thumbnail" />
      )}
      {frame ? <Proof checks={frame.checks} readAt={readAt} /> : <Mark status="open" />}
    </span>
  );
}

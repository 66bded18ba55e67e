import { boardOf } from "@sdk/ledger/rows";
import { LIFE } from "@sdk/life/rule";
import { advance } from "@sdk/life/step";
import { Thumbnail } from "../board/canvas";
import { ledger } from "../state/connection";
import { paths } from "../state/router";
import { count } from "../text";
import { Fact, useTitle } from "../ui/parts";

const GLIDER = boardOf([0, 0, 0b0001000, 0b0000100, 0b0011100, 0, 0]);

function Keys({ keys, children }: { keys: string; children: string }) {
  const caps = keys.split(" ").map((key, i) => [i > 0 && " ", <kbd key={key}>{key}</kbd>]);
  return <Fact name={caps}>{children}</Fact>;
}

export function HelpPage() {
  const cost = ledger.value ? count(ledger.value.spawn_cost, "credit") : "enough credits";
  useTitle("How to play");
  return (
    <article class="page narrow prose">
      <h1>How to play</h1>
      <p>
        In Conway’s Game of Life, a live cell survives with two or three live neighbours, and a dead cell with
        exactly three is born. The board wraps around at every edge. That is enough to make things that move:
      </p>
      <div class="filmstrip">
        {[0, 1, 2, 3, 4].map((n) => (
          <Thumbnail
            key={n}
            board={advance(GLIDER, LIFE, n)}
            previous={advance(GLIDER, LIFE, Math.max(0, n - 1))}
            label={`A glider at generation ${n}`}
          />
        ))}
      </div>
      <h2>Keep Infinite alive</h2>
      <p>
        <a href={paths.game("infinite")}>Infinite</a> is one board that everyone shares. Press{" "}
        <strong>Evolve</strong> to advance it by one generation, and you earn a token. Left alone, the board
        settles: it only repeats itself, or is empty. So spend tokens to{" "}
        <span class="revived">give life</span> to cells, one token for each.
      </p>
      <p>
        A lone cell dies at once. <span class="chosen">Choose</span> a shape, or press{" "}
        <strong>Suggest</strong> for the cheapest cells that keep the board changing. You see what they would
        do before you pay, and Infinite later lists what became of them.
      </p>
      <h2>Create your own</h2>
      <p>
        Evolving a <a href={paths.games}>Creator</a> game earns a credit. Design a start in the{" "}
        <a href={paths.lab}>lab</a>, which is free and runs on your own device, and with {cost} spawn it as a
        game of your own. No two games may have the same start. The aim is to find a start that lives long:
        the <a href={paths.fame()}>hall of fame</a> ranks them all, and also those of up to 12 and up to 50
        cells.
      </p>
      <p>
        Your start stays on your device until <strong>Spawn</strong> has put a claim on it in the log, so
        nobody who sees the spawn can take the credit. A start is a copy, and is not ranked, if one that was
        found earlier has the same shape or the same ending. So shifting, rotating or mirroring a start makes
        a copy, and so does stepping it or adding a cell that changes nothing. You are warned before you pay.
      </p>
      <h2>Your wallet</h2>
      <p>
        There is no sign-up, and nothing costs money. Your first move makes a key, which stays in this browser
        and signs your moves. Nobody can recover it for you, so <a href={paths.secure}>secure your account</a>{" "}
        with 24 words. You can then <a href={paths.devices}>add devices</a>, and cut off one that you lose.
      </p>
      <h2>Why a ledger</h2>
      <p>
        Every move goes into a signed log. Your browser checks each board, balance and move that it shows
        against that log, and marks what is not yet proved with a dotted ring. The badge at the top says{" "}
        <a href={paths.trust}>what is proved</a>, and who signed it. A red warning appears if a check fails.
      </p>
      <h2>Keys on Infinite’s board</h2>
      <dl class="facts">
        <Keys keys="Arrows">Move over the cells</Keys>
        <Keys keys="Enter">Choose the cell, or put your shape there</Keys>
        <Keys keys="R">Turn your shape</Keys>
        <Keys keys="Tab">Go on to Evolve, and then to Give life</Keys>
      </dl>
      <h2>Keys on a game’s graph</h2>
      <dl class="facts">
        <Keys keys="Arrows">Step through its history</Keys>
        <Keys keys="+ -">Zoom in and out</Keys>
      </dl>
      <h2>Keys in the lab</h2>
      <dl class="facts">
        <Keys keys="Arrows Enter">Move over the board’s cells, and draw one</Keys>
        <Keys keys="Shift Arrows">Drag on the board: draw, select, or move a selection</Keys>
        <Keys keys="Space . ,">Run or pause, step, and step back</Keys>
        <Keys keys="D E S P">Draw, erase, select and pan</Keys>
        <Keys keys="R X Y Delete">Rotate, flip either way, and clear</Keys>
        <Keys keys="Ctrl Z Y C V">Undo, redo, copy and paste</Keys>
      </dl>
    </article>
  );
}

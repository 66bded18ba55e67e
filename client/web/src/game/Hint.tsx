// Leads a newcomer from the first Evolve to the first shape.
import { useOwnLives } from "../lives/OwnLives";
import { paths } from "../state/router";
import { stored } from "../state/storage";
import { useBalance } from "../state/wallet";
import { count } from "../text";
import { IconButton } from "../ui/Icon";
import { isInLine } from "./EvolveButton";
import { SHAPES } from "./shapes";

const hintsOff = stored("hints-off");

/** What a player sees once the hints have ended. */
function Reminder() {
  const [latest] = useOwnLives().value ?? [];
  return (
    <p class="quiet">
      To give life, choose empty cells or a shape.{" "}
      {latest && <a href={paths.life(latest.entry)}>See what became of your last ones.</a>}
    </p>
  );
}

function hintFor(tokens: number) {
  const missing = SHAPES.Glider.length - tokens;
  if (isInLine())
    return "Players take turns to evolve the board. Keep this page open, and your step is made for you.";
  if (tokens === 0)
    return (
      <>
        Press <strong>Evolve</strong>. Each cell then lives or dies by its neighbours, and you earn a token.
      </>
    );
  if (missing <= 0)
    return (
      <>
        Now pick from <strong>Shapes</strong>, or let <strong>Suggest</strong> find cells that keep the board
        going.
      </>
    );
  const fact =
    tokens < 3
      ? "A token gives life to one cell, but a lone cell dies."
      : "What leaves the board at one edge comes back opposite.";
  return (
    <>
      {fact} <strong>Evolve</strong> {count(missing, "more time")} to afford a shape.
    </>
  );
}

function dismiss() {
  hintsOff.set("yes");
  document.getElementById("evolve")?.focus();
}

/** The hints end when they are dismissed, or once the player has given life. */
export function Hint() {
  const held = useBalance();
  if (!held) return null;
  if (hintsOff.text.value || held.tokens > held.unused_tokens) return <Reminder />;
  return (
    <>
      <p>{hintFor(held.tokens)}</p>
      <IconButton icon="close" label="Dismiss the hints" onClick={dismiss} />
    </>
  );
}

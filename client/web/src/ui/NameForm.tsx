import { giveName, useName } from "../state/names";
import { notify } from "../state/toasts";
import { Form } from "./parts";

/** For the player's own account, or a game that it owns. */
export function NameForm({ account, game }: { account: string; game?: number }) {
  const current = useName(game ?? account);
  async function submit(field: (name: string) => string) {
    // Only an empty field removes the name. One of spaces alone is refused.
    const name = field("name").trim() || field("name");
    await giveName(name, game);
    notify(name ? "Name saved." : "Name removed.");
  }
  return (
    <Form class="row bottom" onSubmit={submit}>
      <label class="grow">
        {game === undefined ? "Your name, for all to see" : "Name this game"}
        <input name="name" dir="auto" defaultValue={current} />
      </label>
      <button>Save name</button>
    </Form>
  );
}

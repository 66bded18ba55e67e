import { navigate, paths } from "../state/router";
import { Form } from "./parts";

export function SearchBox({ query }: { query?: string }) {
  return (
    <Form class="row search" onSubmit={(field) => navigate(paths.search({ q: field("query") }))}>
      <input
        class="grow"
        name="query"
        type="search"
        required
        defaultValue={query}
        aria-label="Search for an account, a name, a game, a token, an entry or a transaction"
        placeholder="Name, number, account or id"
      />
      <button>Find</button>
    </Form>
  );
}

// Small pieces that every page uses.

import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { navigate, paths } from "../state/router";
import { later } from "../state/timing";
import { attempt } from "../state/toasts";
import { number } from "../text";
import { useUnanswered } from "./Proof";
import { download } from "./files";

/** Draws the component again at an interval, for as long as one is given. */
export function useTicks(intervalMs: number | undefined): void {
  const [, setTicks] = useState(0);
  useEffect(() => {
    if (intervalMs === undefined) return undefined;
    const timer = setInterval(() => setTicks((n) => n + 1), intervalMs);
    return () => clearInterval(timer);
  }, [intervalMs]);
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Lifeledger`;
  }, [title]);
}

export interface Parent {
  children: ComponentChildren;
}

type Titled = Parent & { title: string; aside?: ComponentChildren };

export function Card({ title, aside, children }: Titled) {
  return (
    <section class="card" aria-label={title}>
      <header class="row spread wrap">
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

export function Stats({ values }: { values: Record<string, number> }) {
  return (
    <dl class="stats">
      {Object.entries(values).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{number(value)}</dd>
        </div>
      ))}
    </dl>
  );
}

/** One row of a `facts` list. */
export const Fact = ({ name, children }: Parent & { name: ComponentChildren }) => (
  <>
    <dt>{name}</dt>
    <dd>{children}</dd>
  </>
);

export const Empty = ({ children }: Parent) => <p class="empty">{children}</p>;

export const Failure = ({ children }: Parent) => (
  <p class="failure" role="alert">
    {children}
  </p>
);

export function Waiting({ error }: { error?: string }) {
  useUnanswered();
  return error ? <Failure>{error} Trying again…</Failure> : <Empty>Loading…</Empty>;
}

interface SegmentsProps<Choice extends string> {
  label: string;
  choices: Record<Choice, string>;
  chosen: Choice;
  onChoose: (choice: Choice) => void;
}

export function Segments<Choice extends string>({ label, choices, chosen, onChoose }: SegmentsProps<Choice>) {
  return (
    <div class="segments" role="group" aria-label={label}>
      {(Object.keys(choices) as Choice[]).map((choice) => (
        <button key={choice} aria-pressed={choice === chosen} onClick={() => onChoose(choice)}>
          {choices[choice]}
        </button>
      ))}
    </div>
  );
}

export function FileButton({ children, onFile }: Parent & { onFile: (file: File) => Promise<void> }) {
  const input = useRef<HTMLInputElement>(null);
  const take = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    const file = currentTarget.files?.[0];
    if (file) attempt(() => onFile(file).finally(() => (currentTarget.value = "")));
  };
  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        {children}
      </button>
      <input ref={input} type="file" hidden onChange={take} />
    </>
  );
}

interface MenuProps<Value> {
  label: string;
  options: (readonly [value: Value, text: string])[];
  value: Value;
  onChoose: (value: Value) => void;
}

export function Menu<Value extends string | number>({ label, options, value, onChoose }: MenuProps<Value>) {
  const choose = (index: number) => onChoose(options[index]?.[0] ?? value);
  return (
    <select aria-label={label} value={value} onChange={(event) => choose(event.currentTarget.selectedIndex)}>
      {options.map(([each, text]) => (
        <option key={each} value={each}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function SpeedMenu({ speed, choices }: { speed: { value: number }; choices: number[] }) {
  const options = choices.map((choice) => [choice, `${number(choice)} / s`] as const);
  return <Menu label="Speed" options={options} value={speed.value} onChoose={(n) => (speed.value = n)} />;
}

/** A button that looks like a link, and saves a text as a file. */
export const SaveLink = ({ name, text, children }: Parent & { name: string; text: string }) => (
  <button class="plain" onClick={() => download(name, text)}>
    {children}
  </button>
);

export function Intro({ title, aside, children }: Titled) {
  useTitle(title);
  return (
    <div class="intro row spread wrap bottom">
      <div>
        <h1>{title}</h1>
        <p class="quiet">{children}</p>
      </div>
      {aside}
    </div>
  );
}

type FormProps = Parent & { class: string; onSubmit: (field: (name: string) => string) => unknown };

/** Passes a form's fields to `onSubmit`, and shows the player any error that it throws. */
export function Form({ children, onSubmit, ...rest }: FormProps) {
  const submit = (event: Event & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    const fields = new FormData(event.currentTarget);
    attempt(() => onSubmit((name) => fields.get(name) as string));
  };
  return (
    <form {...rest} onSubmit={submit} autocomplete="off" spellcheck={false}>
      {children}
    </form>
  );
}

/** For this long after the screen changes, a tap was probably meant for what was there before. */
export const STRAY_TAP_MS = 700;

type ButtonProps = Omit<JSX.IntrinsicElements["button"], "disabled" | "onClick"> & {
  disabled?: boolean;
  onClick?: () => unknown;
};

/** For any button that can be disabled. It avoids the attribute `disabled`, which would drop the keyboard focus. */
export function Button({ disabled, onClick, ...rest }: ButtonProps) {
  // Enter in a field clicks its form's button, so this stops that too.
  const press = (event: Event) => (disabled ? event.preventDefault() : onClick?.());
  return <button {...rest} aria-disabled={disabled} onClick={press} />;
}

/** A button that spends with one press. It is disabled at first, since another control may just have been there. */
export function SpendButton({ disabled, onClick, ...rest }: ButtonProps & { onClick: () => unknown }) {
  const [isNew, setIsNew] = useState(true);
  useEffect(() => later(STRAY_TAP_MS, () => setIsNew(false)), []);
  return <Button {...rest} disabled={isNew || disabled} onClick={() => attempt(onClick)} />;
}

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

// Small pieces that every page uses.

import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { paths } from "../state/router";
import { attempt } from "../state/toasts";
import { me } from "../state/wallet";
import { number } from "../text";
import { download } from "./files";
import { Name } from "./Name";
import { useUnanswered } from "./Proof";

interface Parent {
  children: ComponentChildren;
}

type Titled = Parent & { title: string; aside?: ComponentChildren };

export function Card({ title, aside, children }: Titled) {
  return (
    <section class="card" aria-label={title}>
      <header>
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

/** A colour of an account's own, so that players can be told apart at a glance. */
export function Avatar({ account }: { account: string }) {
  const hue = (at: number) => `hsl(${parseInt(account.slice(at, at + 3), 16) % 360} 65% 58%)`;
  return <span class="avatar" style={{ background: `linear-gradient(135deg, ${hue(0)}, ${hue(3)})` }} />;
}

export function Player({ account }: { account: string }) {
  return (
    <a class="player" href={paths.account(account)} title={account}>
      <Avatar account={account} />
      {account === me.value ? <strong>you</strong> : <code>{account.slice(0, 6)}</code>}
      <Name of={account} />
    </a>
  );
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

export const Intro = ({ title, aside, children }: Titled) => (
  <div class="intro">
    <div>
      <h1>{title}</h1>
      <p class="quiet">{children}</p>
    </div>
    {aside}
  </div>
);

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

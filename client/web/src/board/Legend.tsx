import { currentPalette } from "./canvas";

type Colour = keyof ReturnType<typeof currentPalette>;

/** Says what the colours of a board's cells mean. */
export function Legend({ names }: { names: Partial<Record<Colour, string>> }) {
  const palette = currentPalette();
  return (
    <ul class="legend row wrap" aria-label="Colours of the cells">
      {(Object.keys(names) as Colour[]).map((colour) => (
        <li key={colour}>
          <span style={{ background: palette[colour] }} /> {names[colour]}
        </li>
      ))}
    </ul>
  );
}

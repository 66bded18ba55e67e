import { theme } from "../state/theme";
import { PALETTES } from "./paint";

type Colour = keyof typeof PALETTES.light;

/** Says what the colours of a board's cells mean. */
export function Legend({ names }: { names: Partial<Record<Colour, string>> }) {
  const palette = PALETTES[theme.value === "dark" ? "dark" : "light"];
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

import { useMemo } from "preact/hooks";

interface Props {
  label: string;
  series: { values: number[]; tone: "alive" | "chosen" }[];
  /** The slider that lies over the graph. A vertical line marks its value. */
  slider: { "aria-label": string; min: number; max: number; value: number };
  onSlide: (value: number) => void;
}

export function Graph({ label, series, slider, onSlide }: Props) {
  const { min, max, value } = slider;
  const mark = 100 * (max > min ? Math.min(1, (value - min) / (max - min)) : 1);
  const peak = Math.max(1, ...series.flatMap(({ values }) => values));
  return (
    <div class="scrubber">
      <svg class="graph" viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label={label}>
        {series.map(({ values, tone }) => (
          <Curve key={tone} values={values} tone={tone} peak={peak} />
        ))}
        <line x1={mark} x2={mark} y1={0} y2={100} />
      </svg>
      <input type="range" {...slider} onInput={(event) => onSlide(event.currentTarget.valueAsNumber)} />
    </div>
  );
}

function Curve({ values, tone, peak }: Props["series"][number] & { peak: number }) {
  const points = useMemo(
    () =>
      (values.length === 1 ? [...values, ...values] : values)
        .map((value, i, all) => `${(100 * i) / (all.length - 1)},${100 - (94 * value) / peak}`)
        .join(" "),
    [values, peak],
  );
  return (
    <g class={tone}>
      <polygon points={`0,100 ${points} 100,100`} />
      <polyline points={points} />
    </g>
  );
}

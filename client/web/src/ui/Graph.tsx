interface Props {
  label: string;
  series: { values: number[]; tone: "alive" | "chosen" }[];
  /** Where to draw an upright line, from 0 to 1. */
  mark: number;
}

export function Graph({ label, series, mark }: Props) {
  const peak = Math.max(1, ...series.flatMap(({ values }) => values));
  const pointsOf = (values: number[]) =>
    (values.length === 1 ? [...values, ...values] : values)
      .map((value, i, all) => `${(100 * i) / (all.length - 1)},${100 - (94 * value) / peak}`)
      .join(" ");
  return (
    <svg class="graph" viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label={label}>
      {series.map(({ values, tone }) => (
        <g key={tone} class={tone}>
          <polygon points={`0,100 ${pointsOf(values)} 100,100`} />
          <polyline points={pointsOf(values)} />
        </g>
      ))}
      <line x1={100 * mark} x2={100 * mark} y1={0} y2={100} />
    </svg>
  );
}

import { useMemo, useRef } from "preact/hooks";
import { clamp } from "@sdk/life/board";

interface Series {
  values: number[];
  tone: "alive" | "chosen" | "revived";
  /** Where the values lie on the slider's scale. By default they are spread over all of it. */
  from?: number;
  step?: number;
}

interface Props {
  label: string;
  series: Series[];
  /** Places on the slider's scale that get a tick. */
  marks?: number[];
  /** The slider that lies over the graph. A vertical line marks its value. */
  slider: { "aria-label": string; min: number; max: number; value: number };
  onSlide: (value: number) => void;
  /** The end of a drag, or a key press. */
  onRelease?: () => void;
  /** A pinch, Ctrl with the wheel, or the key + or -. */
  onZoom?: (factor: number) => void;
}

const ZOOM_KEYS: Record<string, number> = { "+": 2, "=": 2, "-": 1 / 2 };

export function Graph({ label, series, marks = [], slider, onSlide, onRelease, onZoom }: Props) {
  const { min, max, value } = slider;
  const xOf = (at: number) => 100 * (max > min ? Math.min(1, (at - min) / (max - min)) : 1);
  const peak = Math.max(1, ...series.flatMap(({ values }) => values));
  /** The distance between two fingers, while they pinch. */
  const span = useRef(0);

  function pinch({ touches }: TouchEvent) {
    const [one, other] = [touches[0], touches[1]];
    const before = span.current;
    span.current = one && other ? Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) : 0;
    if (before > 0 && span.current > 0) onZoom?.(span.current / before);
  }

  function zoom(event: Event, factor: number | undefined) {
    if (!onZoom || !factor) return;
    event.preventDefault();
    onZoom(factor);
  }

  const hasModifier = (event: KeyboardEvent | WheelEvent) => event.ctrlKey || event.metaKey;
  return (
    <div class="scrubber" onTouchStart={pinch} onTouchMove={pinch} onTouchEnd={pinch}>
      <svg class="graph" viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label={label}>
        {/* The inner element clips what lies outside the slider's range. */}
        <svg width={100} height={102}>
          {series.map((each) => (
            <Curve key={each.tone} {...each} min={min} max={max} peak={peak} />
          ))}
        </svg>
        <line x1={xOf(value)} x2={xOf(value)} y1={0} y2={100} />
        <path class="revived" d={marks.map((at) => `M${xOf(at)} 100v-24`).join("")} />
      </svg>
      <input
        type="range"
        {...slider}
        onInput={(event) => span.current === 0 && onSlide(event.currentTarget.valueAsNumber)}
        onChange={onRelease}
        onKeyDown={(event) => !hasModifier(event) && zoom(event, ZOOM_KEYS[event.key])}
        onWheel={(event) =>
          hasModifier(event) && zoom(event, Math.exp(clamp(-event.deltaY / 100, -0.5, 0.5)))
        }
      />
    </div>
  );
}

function Curve({
  values,
  tone,
  from,
  step,
  min,
  max,
  peak,
}: Series & Record<"min" | "max" | "peak", number>) {
  const [left, width] =
    from === undefined || step === undefined || values.length < 2 || max <= min
      ? [0, 100]
      : [(100 * (from - min)) / (max - min), (100 * step * (values.length - 1)) / (max - min)];
  const points = useMemo(
    () =>
      (values.length === 1 ? [...values, ...values] : values)
        .map((value, i, all) => `${left + (width * i) / (all.length - 1)},${100 - (94 * value) / peak}`)
        .join(" "),
    [values, peak, left, width],
  );
  return (
    <g class={tone}>
      <polygon points={`${left},100 ${points} ${left + width},100`} />
      <polyline points={points} />
    </g>
  );
}

/** Strokes on a 24 by 24 grid. */
const PATHS = {
  first: "M6 6v12M18 6l-8 6 8 6z",
  back: "M14.5 6l-6 6 6 6",
  play: "M8 5l11 7-11 7z",
  pause: "M8.5 5.5v13M15.5 5.5v13",
  forward: "M9.5 6l6 6-6 6",
  last: "M18 6v12M6 6l8 6-8 6z",
  zoomIn: "M11 4a7 7 0 100 14 7 7 0 000-14zM16 16l4 4M8 11h6M11 8v6",
  zoomOut: "M11 4a7 7 0 100 14 7 7 0 000-14zM16 16l4 4M8 11h6",
  minus: "M6 12h12",
  plus: "M6 12h12M12 6v12",
  replay: "M4 5v4.5h4.5M4.4 9.5a8 8 0 11-.1 4.5M12 8v4.5l3 1.5",
  close: "M6 6l12 12M18 6L6 18",
  link: "M10 14l4-4M11 7l1.5-1.5a4.2 4.2 0 016 6L17 13M13 17l-1.5 1.5a4.2 4.2 0 01-6-6L7 11",
  theme: "M12 4a8 8 0 108 8 5.7 5.7 0 01-8-8z",
  checked: "M12 3l7 3v6c0 4-3 7.5-7 9-4-1.5-7-5-7-9V6zM9 12l2 2 4-4",
  warning: "M12 4l9 16H3zM12 10v4M12 17v.01",
  search: "M11 4a7 7 0 100 14 7 7 0 000-14zM16 16l4 4",
  shield: "M12 3l7 3v6c0 4-3 7.5-7 9-4-1.5-7-5-7-9V6z",
  draw: "M5 19l1-4L16 5l3 3L9 18zM14 7l3 3",
  erase: "M9 19l-5-5 9-9 7 7-7 7zM8.5 9.5l7 7M13 19h7",
  select: "M4 8V4h4M16 4h4v4M20 16v4h-4M8 20H4v-4M11 4h2M11 20h2M4 11v2M20 11v2",
  pan: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 010 10h-3",
  redo: "M16 5l4 4-4 4M20 9H10a5 5 0 000 10h3",
  rotate: "M19 4v5h-5M19 9a7.5 7.5 0 10.3 5",
  flipAcross: "M12 4v16M8.5 7L3 17h5.5zM15.5 7L21 17h-5.5z",
  flipDown: "M4 12h16M7 8.5L17 3v5.5zM7 15.5L17 21v-5.5z",
  clear: "M5 7h14M10 4h4M7 7l1 13h8l1-13",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface Props {
  icon: IconName;
  label: string;
  onClick: () => void;
  disabled?: boolean;
  pressed?: boolean;
}

/** This avoids `disabled`, which would drop the keyboard focus on reaching the first or last generation. */
export function IconButton({ icon, label, onClick, disabled, pressed }: Props) {
  return (
    <button
      type="button"
      class="square"
      aria-label={label}
      title={label}
      aria-pressed={pressed}
      aria-disabled={disabled}
      onClick={disabled ? undefined : onClick}
    >
      <Icon name={icon} />
    </button>
  );
}

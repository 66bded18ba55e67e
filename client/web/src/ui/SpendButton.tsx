import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";

/** For this long after the screen changes, a tap was probably meant for what was there before. */
export const STRAY_TAP_MS = 700;

interface Props {
  class?: string;
  disabled?: boolean;
  onClick: () => void;
  children: ComponentChildren;
}

/** A button that spends with one press. It is disabled at first, since another control may just have been there. */
export function SpendButton({ disabled, ...rest }: Props) {
  const [isNew, setIsNew] = useState(true);
  useEffect(() => {
    const timer = setTimeout(() => setIsNew(false), STRAY_TAP_MS);
    return () => clearTimeout(timer);
  }, []);
  return <button {...rest} disabled={isNew || disabled} />;
}

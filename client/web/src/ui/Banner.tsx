import type { ComponentChildren } from "preact";
import { Icon } from "./Icon";

export function Banner({ loud, children }: { loud?: boolean; children: ComponentChildren }) {
  return (
    <div class={loud ? "banner alarm" : "banner"} role="alert">
      <Icon name="warning" />
      <div>{children}</div>
    </div>
  );
}

// A browser drops the keyboard focus when the focused control is removed, as one often is once it has done its work.

const ancestorsOf = ({ parentElement: parent }: HTMLElement): HTMLElement[] =>
  parent && parent !== document.body ? [parent, ...ancestorsOf(parent)] : [];

function focusOn(element: HTMLElement): void {
  if (element.tabIndex < 0 && !element.hasAttribute("tabindex")) {
    element.tabIndex = -1;
    element.addEventListener("blur", () => element.removeAttribute("tabindex"), { once: true });
  }
  element.focus({ preventScroll: true });
}

/** From a question, the focus returns to the control that led to it. Otherwise it goes to what held the control. */
export function keepFocus(): void {
  let focused: HTMLElement | undefined;
  let fallbacks: HTMLElement[] = [];
  let opener: HTMLElement[] = [];
  addEventListener("focusin", ({ target }) => {
    if (!(target instanceof HTMLElement)) return;
    const isInQuestion = target.closest("[role=alertdialog]") !== null;
    if (!isInQuestion) opener = [target];
    [focused, fallbacks] = [target, [...opener, ...ancestorsOf(target)]];
  });
  new MutationObserver(() => {
    if (focused?.isConnected !== false) return;
    const next = fallbacks.find(({ isConnected }) => isConnected);
    focused = undefined;
    if (next && document.activeElement === document.body) focusOn(next);
  }).observe(document.body, { childList: true, subtree: true });
}

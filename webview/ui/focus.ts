const CONTROLS = 'button, input, summary, vscode-button, vscode-dropdown, vscode-text-field';

const nameOf = (element: Element) =>
  `${element.tagName} ${element.getAttribute('aria-label') ?? element.textContent}`;

function ancestorsOf({ parentElement }: Element): HTMLElement[] {
  return parentElement ? [parentElement, ...ancestorsOf(parentElement)] : [];
}

/**
 * Views redraw by replacing elements, which would send the keyboard back to the top of the page.
 * Focus waits in what is left of the view, and goes to the control's successor once that is drawn.
 */
export function keepFocus(): void {
  let last: { element: Element; name: string; ancestors: HTMLElement[] } | undefined;
  let waitingIn: HTMLElement | null = null;

  document.addEventListener('focusin', ({ target }) => {
    if (target === waitingIn || !(target instanceof Element)) return;
    waitingIn = null;
    last = { element: target, name: nameOf(target), ancestors: ancestorsOf(target) };
  });

  new MutationObserver(() => {
    const isAdrift = document.activeElement === document.body || document.activeElement === waitingIn;
    if (!last || last.element.isConnected || !isAdrift || !document.hasFocus()) return;
    const { name, ancestors } = last;
    const around =
      ancestors.find((each) => each.isConnected && each.closest('main, header')) ??
      document.querySelector('main');
    if (!around) return;
    const successor = [...around.querySelectorAll<HTMLElement>(CONTROLS)].find(
      (control) => nameOf(control) === name,
    );
    waitingIn = successor ? null : Object.assign(around, { tabIndex: -1 });
    // The toolkit's controls take focus only once they have rendered.
    if (successor) requestAnimationFrame(() => successor.focus({ preventScroll: true }));
    else around.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}

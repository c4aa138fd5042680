import { Cancelled, messageOf } from '../../src/core/errors';
import { percent } from '../../src/present/format';
import type { CallOptions } from '../../src/protocol/channel';
import { button, spinner } from './controls';
import { h, problem, setContent, toolbar, type Child } from './dom';

export interface Task extends CallOptions {
  /** Shows a first answer while the work goes on. */
  meanwhile(this: void, content: Child): void;
  /** Starts other work in the same place. */
  readonly replace: Slot['fill'];
}

export interface Slot {
  readonly element: HTMLElement;
  /** Replaces the content with what `work` returns, cancelling any earlier work. */
  fill(this: void, work: (task: Task) => Promise<Child>): void;
}

/** A place whose content takes time: it shows progress, can be cancelled, and says what went wrong. */
export function slot(life: AbortSignal): Slot {
  const content = h('div');
  const status = h('div', { role: 'status' });
  let current: AbortController | undefined;
  life.addEventListener('abort', () => current?.abort());

  const offer = (message: Child, label: string, work: Parameters<Slot['fill']>[0]) => {
    content.replaceChildren();
    status.replaceChildren(
      toolbar(
        message,
        button(label, () => fill(work)),
      ),
    );
  };
  const fill: Slot['fill'] = (work) => {
    current?.abort();
    const controller = (current = new AbortController());
    const isCurrent = () => current === controller && !life.aborted;
    const stage = h('span', {}, 'Working…');
    const meanwhile = (child: Child) => {
      if (!isCurrent()) return;
      setContent(content, child);
      content.classList.remove('stale');
    };
    content.classList.add('stale');
    status.replaceChildren(
      h(
        'div',
        { class: 'toolbar working' },
        spinner(),
        stage,
        button('Cancel', () => controller.abort()),
      ),
    );
    work({
      signal: controller.signal,
      onProgress: ({ stage: name, share }) =>
        (stage.textContent = `${name}… ${share === undefined ? '' : percent(share)}`),
      meanwhile,
      replace: fill,
    }).then(
      (child) => {
        meanwhile(child);
        if (isCurrent()) status.replaceChildren();
      },
      (error: unknown) => {
        if (!isCurrent()) return;
        if (error instanceof Cancelled) offer('Cancelled.', 'Start again', work);
        else offer(problem(messageOf(error)), 'Try again', work);
      },
    );
  };
  return { element: h('div', { class: 'slot' }, status, content), fill };
}

export function loading(life: AbortSignal, work: (task: Task) => Promise<Child>): HTMLElement {
  const { element, fill } = slot(life);
  fill(work);
  return element;
}

import { render, type Navigation } from '../ui/document';
import type { Document } from '../../src/present/document';
import type { Caller } from '../../src/protocol/channel';
import type { Result } from '../../src/protocol/methods';
import type { HostMethods, Place, Subject } from '../../src/protocol/panel';

import { link } from '../ui/controls';
import { toolbar, type Child } from '../ui/dom';
import { loading, type Task } from '../ui/loading';
import type { Medium } from '../../src/core/model/model';

export interface ViewContext extends Navigation {
  readonly call: Caller<HostMethods>;
  readonly subject: Subject;

  /** Aborted when the view leaves the page. */
  readonly life: AbortSignal;

  /** Draws the view again with these choices changed, and the others as they now stand. */
  change(this: void, changes: Partial<Place>): void;
}

export type View = (context: ViewContext) => Child;

export interface ListedView {
  readonly tab: string;
  readonly title: string;
  /** Views that share a title answer the same question, each by its own method. */
  readonly method?: string;
  readonly render: View;
  /** What the model must read for the view to make sense. Any model will do where absent. */
  readonly reads?: readonly (Medium | 'columns')[];
  /** It is offered only for a model that has these. */
  readonly needs?: keyof Result<'listFeatures'>['has'];
  readonly needsOnlyData?: boolean;
  /** Of many classes, it shows the one that the page's chooser names. */
  readonly hasClass?: boolean;
  readonly explainsRow?: boolean;
}

/** By name. Views that share a tab are listed under it by title. */
export type Views = Readonly<Record<string, ListedView>>;

/** Shows what `ask` gives, and above an estimate a link that replaces it with the exact answer. */
export async function exactOnRequest<Answer extends { readonly canBeExact?: boolean }>(
  task: Task,
  ask: (exact: boolean, task: Task) => Promise<Answer>,
  show: (answer: Answer) => Child,
  exact = false,
): Promise<Child> {
  const answer = await ask(exact, task);
  const refine = () => task.replace((next) => exactOnRequest(next, ask, show, true));
  return [
    answer.canBeExact && toolbar('Estimated from a sample.', link('Work it out exactly (slower)', refine)),
    show(answer),
  ];
}

/** A document that takes time to work out. */
export const showing = (view: ViewContext, work: (task: Task) => Promise<Document>): HTMLElement =>
  loading(view.life, async (task) => render(await work(task), view));

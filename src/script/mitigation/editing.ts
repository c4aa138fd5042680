import type { Fit, ScriptEnvironment } from '../analysis';
import type { Expression } from '../syntax/ast';
import { literal, type Draft } from './draft';
import { groupKeys, type addGroups, type GroupColumn } from './groups';
import type { FitSite } from './site';

export interface Mitigation {
  readonly columns: readonly GroupColumn[];
  /** Whether the positive class sorts last among the script's labels. */
  readonly isPositiveLast: boolean;
  readonly hasProbabilities: boolean;
  readonly seed: number;
}

export interface Editing extends Mitigation {
  readonly draft: Draft;
  readonly environment: ScriptEnvironment;
  readonly fit: Fit;
  readonly site: FitSite;
  addGroups(): ReturnType<typeof addGroups>;
}

/** An argument of the fit, as code that a method call may follow. */
export function operand({ draft, site }: Editing, expression: Expression): string {
  const text = draft.outline.text(site.line, expression);
  return ['name', 'index', 'attribute', 'call'].includes(expression.type) ? text : `(${text})`;
}

/** A Python dict from each group's name. */
export const byGroup = ({ columns }: Mitigation, valueOf: (group: number) => string): string =>
  ['{', ...groupKeys(columns).map((key, group) => `    ${literal(key)}: ${valueOf(group)},`), '}'].join('\n');

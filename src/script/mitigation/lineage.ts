import { words } from '../run/call';
import type { Expression } from '../syntax/ast';
import type { Line, Outline } from './outline';

/** A variable, just after a statement. */
export interface Ancestor {
  readonly line: Line;
  readonly name: string;
}

/** pandas methods whose result keeps each row's index label. */
const KEEPS_LABELS = words(
  'apply assign astype between clip contains copy drop drop_duplicates dropna eq fillna filter ge gt head isin le lower lt map mask ne pop query rename replace rstrip sample select_dtypes sort_values startswith strip tail upper where',
);
const LOSES_LABELS = words('values array T index');
const RELABELS = /reset_index|set_index|ignore_index|\.index\s*=[^=]/;

/** The variable whose index labels an expression keeps. */
function rootOf(expression: Expression | undefined): string | undefined {
  switch (expression?.type) {
    case 'name':
      return expression.name;
    case 'index':
      return rootOf(expression.owner);
    case 'attribute':
      return LOSES_LABELS.has(expression.name) ? undefined : rootOf(expression.owner);
    case 'binary':
      return rootOf(expression.left);
    case 'call': {
      const { callee, args } = expression;
      if (callee.type !== 'attribute') return undefined;
      if (callee.name === 'get_dummies') return rootOf(args[0]?.value);
      return KEEPS_LABELS.has(callee.name) ? rootOf(callee.owner) : undefined;
    }
    default:
      return undefined;
  }
}

/** What an assignment gives `name`: false if it does not set it, and undefined where we cannot tell. */
function sourceOf(name: string, targets: readonly Expression[], value: Expression) {
  const isName = (target: Expression) => target.type === 'name' && target.name === name;
  if (targets.some(isName)) return value;
  const at = Math.max(...targets.map((target) => ('items' in target ? target.items.findIndex(isName) : -1)));
  if (at < 0) return false;
  if (value.type === 'tuple') return value.items[at];
  const isSplit = value.type === 'call' && 'name' in value.callee && value.callee.name === 'train_test_split';
  return isSplit ? value.args[at >> 1]?.value : undefined;
}

/**
 * The variables, nearest first, in which an index label means the same row as it does in `expression`. It
 * stops at the first step not known to keep labels, since a wrong guess would give people another's group.
 */
export function lineageOf(outline: Outline, from: Line, expression: Expression): Ancestor[] {
  const ancestors: Ancestor[] = [];
  let name = RELABELS.test(outline.text(from, expression)) ? undefined : rootOf(expression);
  for (let line = from.previous; line && name; line = line.previous) {
    const { statement } = line;
    const text = outline.text(line);
    const source = statement.type === 'assign' ? sourceOf(name, statement.targets, statement.value) : false;
    if (source !== false) {
      ancestors.push({ line, name });
      name = RELABELS.test(text) ? undefined : rootOf(source);
      continue;
    }
    const isInPlace = RELABELS.test(text) && (statement.type !== 'assign' || /\.index\s*=[^=]/.test(text));
    const isSetWithin =
      statement.type !== 'assign' && new RegExp(`^[\\w\\s,]*\\b${name}\\b[\\w\\s,]*=[^=]`, 'm').test(text);
    if (statement.type === 'def' || !(isSetWithin || (isInPlace && text.includes(name)))) continue;
    return [...ancestors, { line, name }];
  }
  return ancestors;
}

import { words } from '../run/call';
import type { Expression, Syntax } from '../syntax/ast';
import { argumentFor, returnOf, soleInvocation, type Invocation } from './functions';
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

/** The variable, or the call of a function, whose index labels an expression keeps. */
function rootOf(expression: Expression | undefined): Syntax<'name' | 'call'> | undefined {
  switch (expression?.type) {
    case 'name':
      return expression;
    case 'index':
      return rootOf(expression.owner);
    case 'attribute':
      return LOSES_LABELS.has(expression.name) ? undefined : rootOf(expression.owner);
    case 'binary':
      return rootOf(expression.left);
    case 'call': {
      const { callee, args } = expression;
      if (callee.type !== 'attribute') return expression;
      if (callee.name === 'get_dummies') return rootOf(args[0]?.value);
      return KEEPS_LABELS.has(callee.name) ? rootOf(callee.owner) : undefined;
    }
    default:
      return undefined;
  }
}

/** An expression in its statement or, with `item`, one of the values that it is unpacked into. */
interface Rows {
  readonly line: Line;
  readonly value: Expression | undefined;
  readonly item?: number;
  /** The call that we followed to get here. */
  readonly through?: Invocation;
}

function unpacked({ value, item }: Rows): Pick<Rows, 'value' | 'item'> {
  if (item === undefined) return { value };
  if (value?.type === 'tuple') return { value: value.items[item] };
  if (value?.type !== 'call') return { value: undefined };
  if ('name' in value.callee && value.callee.name === 'train_test_split')
    return { value: value.args[item >> 1]?.value };
  return { value: value.callee.type === 'name' ? value : undefined, item };
}

/** What a statement gives `name`, if it sets it. */
function assigned(name: string, line: Line): Rows | undefined {
  if (line.statement.type !== 'assign') return undefined;
  const { targets, value } = line.statement;
  const isName = (target: Expression) => target.type === 'name' && target.name === name;
  if (targets.some(isName)) return { line, value };
  const item = Math.max(
    ...targets.map((target) => ('items' in target ? target.items.findIndex(isName) : -1)),
  );
  return item < 0 ? undefined : { line, value, item };
}

function mayRelabel(name: string, line: Line, outline: Outline): boolean {
  const { type } = line.statement;
  const text = outline.text(line);
  const isInPlace = RELABELS.test(text) && (type !== 'assign' || /\.index\s*=[^=]/.test(text));
  const isSetWithin =
    type !== 'assign' && new RegExp(`^[\\w\\s,]*\\b${name}\\b[\\w\\s,]*=[^=]`, 'm').test(text);
  return type !== 'def' && (isSetWithin || (isInPlace && text.includes(name)));
}

/** One step back: the variable that holds these rows, and where that, or the function that gives them, got them. */
function stepBack(outline: Outline, rows: Rows): { holder?: Ancestor; earlier?: Rows } {
  const { value, item } = unpacked(rows);
  const { through } = rows;
  const root = value && !RELABELS.test(outline.text(rows.line, value)) ? rootOf(value) : undefined;
  if (!root) return {};
  if (root.type === 'call') {
    const returned = root.callee.type === 'name' && returnOf(outline, root.callee.name);
    if (!returned) return {};
    const invocation = { definition: returned.definition, line: rows.line, call: root, caller: through };
    return { earlier: { ...returned, item, through: invocation } };
  }
  const { name } = root;
  for (let line = rows.line.previous; line; line = line.previous) {
    const source = assigned(name, line);
    if (source || mayRelabel(name, line, outline))
      return { holder: { line, name }, earlier: source && { ...source, through } };
  }
  const invocation = rows.line.isLooped ? undefined : (through ?? soleInvocation(outline, rows.line));
  return {
    earlier: invocation && {
      line: invocation.line,
      // A name that is neither set nor given is the module's.
      value: invocation.definition.parameters.some((each) => each.name === name)
        ? argumentFor(invocation, name)
        : invocation.line.scope
          ? undefined
          : root,
      through: invocation.caller,
    },
  };
}

/** Ends the walk through a function that calls itself. */
const MOST_STEPS = 500;

/**
 * The variables, nearest first, in which an index label means the same row as it does in `expression`. It
 * stops at the first step not known to keep labels, since a wrong guess would give people another's group.
 * Those of a function that is called from several places are passed over: they hold other rows each time.
 */
export function lineageOf(outline: Outline, from: Line, expression: Expression): Ancestor[] {
  const runsOnce = (line: Line, through?: Invocation): boolean =>
    !through || (soleInvocation(outline, line) !== undefined && runsOnce(through.line, through.caller));
  const ancestors: Ancestor[] = [];
  let rows: Rows | undefined = { line: from, value: expression };
  for (let steps = 0; rows && steps < MOST_STEPS; steps++) {
    const { holder, earlier } = stepBack(outline, rows);
    if (holder && runsOnce(holder.line, rows.through)) ancestors.push(holder);
    rows = earlier;
  }
  return ancestors;
}

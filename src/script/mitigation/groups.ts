import { InputError, quoteList } from '../../core/errors';
import { MISSING_GROUP } from '../../core/fairness/groups';
import type { Recipe } from '../../core/prepare/recipe';
import type { Fit, ScriptEnvironment } from '../analysis';
import { analyzeScript } from '../analyze';
import type { Expression } from '../syntax/ast';
import { Draft, literal } from './draft';
import { lineageOf, type Ancestor } from './lineage';
import type { Line, Outline } from './outline';
import { type RegionKind, region } from './regions';

export interface GroupColumn {
  readonly name: string;
  readonly kind: 'text' | 'numbers' | 'bands';
  /** Each group's value in this column. */
  readonly values: readonly string[];
}

const BETWEEN = ' | ';
const PROBE = 'EvenhandProbe';

/** Each group's name as the generated code spells it. */
export const groupKeys = (columns: readonly GroupColumn[]): string[] =>
  columns[0].values.map((_, group) => columns.map(({ values }) => values[group].toLowerCase()).join(BETWEEN));

function bandsCode(cells: string, values: readonly string[], draft: Draft): string {
  const startOf = (band: string) => (band.startsWith('under') ? -Infinity : parseFloat(band));
  const bands = [...new Set(values)]
    .filter((band) => band !== MISSING_GROUP)
    .sort((a, b) => startOf(a) - startOf(b));
  const edges = ['-float("inf")', ...bands.slice(1).map(startOf), 'float("inf")'].join(', ');
  return `${draft.imported('pandas', 'pd')}.cut(${cells}, [${edges}], right=False, labels=${literal(bands)}).astype("string")`;
}

function columnCode(frame: string, { name, kind, values }: GroupColumn, draft: Draft): string {
  const cells = `${frame}[${literal(name)}]`;
  const hasGaps = values.includes(MISSING_GROUP);
  const gap = literal(MISSING_GROUP);
  const numbers = [...new Set(values)].filter((value) => Number.isFinite(Number(value)));
  const code =
    kind === 'bands'
      ? bandsCode(cells, values, draft)
      : kind === 'numbers'
        ? `${cells}.map({${numbers.map((value) => `${Number(value)}: ${literal(value)}`).join(', ')}}).astype("string")`
        : `${cells}.astype("string").str.strip().str.lower()${hasGaps ? `.replace(["", "?", "na", "n/a", "null"], ${gap})` : ''}`;
  return hasGaps ? `${code}.fillna(${gap})` : code;
}

function isColumn(recipe: Recipe, step: number): boolean {
  const { op, args } = recipe.steps[step];
  return op === 'merged' ? isColumn(recipe, args[0]) : op === 'column';
}

/** Whether the variable holds these columns just as the fit's data file has them. Asks the analyser. */
function holdsRaw(
  outline: Outline,
  { line, name }: Ancestor,
  columns: string[],
  fit: Fit,
  environment: ScriptEnvironment,
) {
  const draft = new Draft(outline);
  draft.after(line, `${PROBE}().fit(${name}[${literal(columns)}], ${name}[${literal(columns[0])}])`);
  const { cells } = draft;
  const probes = analyzeScript(cells, environment).fits.filter(({ span }) =>
    cells[span.cell].slice(span.start, span.end).startsWith(PROBE),
  );
  const isRaw = ({ source, features, recipe }: Fit) =>
    source?.path === fit.source?.path &&
    literal(features ?? []) === literal(columns) &&
    recipe?.inputs.every(({ value }) => isColumn(recipe, value));
  return probes.length > 0 && probes.every(isRaw);
}

/**
 * Adds a variable that names each row's group, at a point where the script still has the protected columns.
 * `of` gives the code for the groups of some rows, if those can be traced back to that point.
 */
export function addGroups(
  draft: Draft,
  at: { line: Line; rows: readonly Expression[]; fit: Fit; environment: ScriptEnvironment },
  columns: readonly GroupColumn[],
  kind: RegionKind,
) {
  const { outline } = draft;
  const names = columns.map(({ name }) => name);
  const isInReach = ({ line }: Ancestor) => line.scope === at.line.scope || !line.scope;
  const origin = at.rows
    .flatMap((rows) => lineageOf(outline, at.line, rows).reverse())
    .sort((a, b) => +isInReach(b) - +isInReach(a))
    .find((ancestor) => holdsRaw(outline, ancestor, names, at.fit, at.environment));
  if (!origin || /^\s*(import|from) polars\b/m.test(outline.cells.join('\n'))) {
    throw new InputError(
      `The rows cannot be traced by their pandas index to a table that holds ${quoteList(names)}, so there is no safe edit. Save the option as a file instead.`,
    );
  }
  const groups = draft.fresh('row_groups');
  const code = columns
    .map((column) => columnCode(origin.name, column, draft))
    .join(` + ${literal(BETWEEN)} + `);
  draft.after(
    origin.line,
    region(kind, `${origin.line.scope ? `global ${groups}\n` : ''}${groups} = ${code}`),
  );
  const of = (line: Line, rows: Expression) => {
    const isTraced = lineageOf(outline, line, rows).some(
      (each) => each.line === origin.line && each.name === origin.name,
    );
    const text = outline.text(line, rows);
    return isTraced ? `${groups}.loc[${rows.type === 'binary' ? `(${text})` : text}.index]` : undefined;
  };
  return { of, ofTraining: at.rows.map((rows) => of(at.line, rows)).find(Boolean)! };
}

import { InputError, quoteList } from '../../core/errors';
import { MISSING_GROUP } from '../../core/fairness/groups';
import type { Fit, ScriptEnvironment } from '../analysis';
import { literal, type Draft } from './draft';
import { groupSources, isSameSource, type GroupSource, type RowsUse } from './group-sources';
import { region, type RegionKind } from './regions';
import { requireRepeatable } from './repeatable';

export interface GroupColumn {
  readonly name: string;
  readonly kind: 'text' | 'numbers' | 'bands';
  /** Each group's value in this column. */
  readonly values: readonly string[];
}

const BETWEEN = ' | ';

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

/** Only the running script can tell: an index may come from a column, a concatenation or the file itself. */
const uniqueIndexGuard = (groups: string) => `if not ${groups}.index.is_unique:
    raise ValueError("Groups are looked up by index, and some rows share a label. Reset the index above this.")`;

/**
 * Adds a variable that names each row's group, at a point where the script still has the protected columns.
 * `of` gives the code for the groups of some rows, if those can be traced back to that point.
 */
export function addGroups(
  draft: Draft,
  at: { uses: readonly RowsUse[]; fit: Fit; environment: ScriptEnvironment },
  columns: readonly GroupColumn[],
  kind: RegionKind,
) {
  const { outline } = draft;
  const names = columns.map(({ name }) => name);
  const sourcesOf = (use: RowsUse) => {
    requireRepeatable(outline, at.environment, use);
    return groupSources(outline, at.environment, at.fit, names, use);
  };
  const isInReach = ({ line }: GroupSource) => line.scope === at.uses[0].line.scope || !line.scope;
  const origin = at.uses
    .flatMap(sourcesOf)
    .sort((a, b) => +isInReach(b) - +isInReach(a))
    .at(0);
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
    region(
      kind,
      `${origin.line.scope ? `global ${groups}\n` : ''}${groups} = ${code}\n${uniqueIndexGuard(groups)}`,
    ),
  );
  const of = (use: RowsUse) => {
    if (!sourcesOf(use).some((source) => isSameSource(source, origin))) return undefined;
    const text = outline.text(use.line, use.rows);
    return `${groups}.loc[${/^(name|index|attribute|call)$/.test(use.rows.type) ? text : `(${text})`}.index]`;
  };
  return { of, ofTraining: at.uses.map(of).find(Boolean)! };
}

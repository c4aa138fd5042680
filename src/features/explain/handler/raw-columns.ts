import { categoricalInputs } from '../../../core/explain/local/points';
import { blackBoxModel } from '../../../core/model/black-box';
import { columnNames, requireColumn, type Table } from '../../../core/table/table';
import type { OpenAudit } from '../../../engine/open/audit';
import type { Data } from '../../../engine/open/data';
import type { OpenModel } from '../../../engine/open/model';

/** The data's own columns behind the model's inputs, which differ where the script derives one from several. */
export interface Editable {
  readonly table: Table;
  readonly categorical: readonly boolean[];
  /** The model's inputs for rows with those columns, so that a ratio follows an edit to its parts. */
  inputsOf(this: void, rows: Table): Table;
}

const derivation = (input: string, { replayed }: Data) =>
  replayed?.available.find(({ column, derive }) => derive && column === input);

/** The columns of the data that one of the model's inputs is made from. */
export function sourcesOf(input: string, { settings: { training } }: OpenAudit, data: Data): string[] {
  const derived = derivation(input, data);
  if (!derived) return [input];
  const inputs = training?.recipe?.inputs ?? [];
  const named = inputs.filter(({ name }) => name === derived.name);
  const sources = named.length > 0 ? named : inputs.filter(({ name }) => derived.name.startsWith(name));
  return sources.flatMap(({ from }) => from);
}

export function editableOf(
  audit: OpenAudit,
  data: Data,
  { model, rows }: OpenModel,
  held: readonly string[] = [],
): Editable {
  const inputs = columnNames(rows);
  const derive = rows.columns.map((column) =>
    data.withIndex.columns.includes(column) || held.includes(column.name)
      ? undefined
      : derivation(column.name, data)?.derive,
  );
  const columns = [
    ...new Set(
      rows.columns.flatMap((column, at) =>
        derive[at]
          ? sourcesOf(column.name, audit, data).map((name) => requireColumn(data.withIndex, name, 'an input'))
          : column,
      ),
    ),
  ];
  const isCategorical = categoricalInputs(model, rows);
  const places = rows.columns.map((column) => columns.indexOf(column));
  return {
    table: { ...rows, columns },
    categorical: columns.map(({ kind, name }) => isCategorical[inputs.indexOf(name)] ?? kind === 'category'),
    inputsOf: (edited) => ({
      ...edited,
      columns: places.map((place, at) => derive[at]?.(edited) ?? edited.columns[place]),
    }),
  };
}

/** Each input that the script makes from several columns. */
export const derivedInputs = (audit: OpenAudit, data: Data, { rows }: OpenModel) =>
  rows.columns.flatMap((column) =>
    // A constant, as statsmodels is handed, comes from no column.
    data.withIndex.columns.includes(column) || sourcesOf(column.name, audit, data).length === 0
      ? []
      : { name: column.name, from: [...new Set(sourcesOf(column.name, audit, data))] },
  );

const BLOCK_ROWS = 8192;

/**
 * The model as one of the data's own columns, for methods that change some: what is derived from a column follows it.
 * Derived inputs in `held` stay inputs of their own. A model with nothing to derive keeps its structure.
 */
export function onRawColumns(
  audit: OpenAudit,
  data: Data,
  opened: OpenModel,
  held: readonly string[] = [],
): OpenModel {
  const { table, categorical, inputsOf } = editableOf(audit, data, opened, held);
  if (derivedInputs(audit, data, opened).every(({ name }) => held.includes(name))) return opened;
  const inputs = table.columns.map(({ name }, at) => ({
    name,
    type: categorical[at] ? ('category' as const) : ('number' as const),
  }));
  const model = blackBoxModel({ ...opened.model, inputs }, BLOCK_ROWS, (block) =>
    opened.model.predict(inputsOf(block)),
  );
  return { ...opened, model, rows: table };
}

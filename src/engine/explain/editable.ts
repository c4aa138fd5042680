import { categoricalInputs } from '../../core/explain/local/points';
import { columnNames, requireColumn, type Table } from '../../core/table/table';
import { OpenAudit } from '../open/audit';
import type { Data } from '../open/data';
import type { OpenModel } from '../open/model';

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

export function editableOf(audit: OpenAudit, data: Data, { model, rows }: OpenModel): Editable {
  const inputs = columnNames(rows);
  const derive = rows.columns.map((column) =>
    data.withIndex.columns.includes(column) ? undefined : derivation(column.name, data)?.derive,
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

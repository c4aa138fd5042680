import { InputError, quoteList } from '../../errors';
import { columnNames, findColumn, requireColumn, type Column, type Table } from '../../table/table';
import type { CellMap } from '../cell-maps';
import type { Feature, Model } from '../model';
import { CATEGORICAL } from '../trees';
import { bindDummies } from './dummies';
import { matchNames } from './names';
import { setting } from '../../settings';

export interface ColumnChoice {
  readonly label?: string;
  /** The columns to use. Their order counts only where the model's names do not settle it. */
  readonly features?: readonly string[];
  /** Columns with another role, such as counts, weights or saved scores. */
  readonly reserved?: readonly string[];
}

/** The column that feeds an input. `map` is there when the input is one of the column's dummies. */
export interface Source {
  readonly column: Column;
  readonly map?: CellMap;
}

/** Names that libraries and tutorials give the columns of a bare array: `f0`, `x0`, `Column_0`, `0`. */
const isPlaceholder = (name: string | undefined, position: number) =>
  name === undefined || new RegExp(`^(f|x|column_|feature_)?${position}$`, 'i').test(name);

/** The inputs that the model shows to have held more than 0 and 1. */
function beyondFlags({ inputs, structure }: Model): Set<number> {
  const isBeyond = (value = 0) => Math.abs(value) > 1.5 && Math.abs(value) < 1e30;
  const found = new Set(
    [...inputs.keys()].filter((i) => isBeyond(inputs[i].trainedOn?.max ?? inputs[i].trainedOn?.mean)),
  );
  if (structure?.predictor.kind !== 'trees') return found;
  const { feature, threshold, flags } = structure.predictor;
  feature.forEach((tested, node) => {
    const source = structure.features[tested] as Feature | undefined;
    // XGBoost parts missing from present values at a little over twice the largest.
    if (source && !source.encode && !(flags[node] & CATEGORICAL) && isBeyond(threshold[node] / 2))
      found.add(source.input);
  });
  return found;
}

function byName(
  model: Model,
  names: readonly string[],
  columns: readonly Column[],
  label: Column | undefined,
  notes: string[],
) {
  const columnNamed = new Map(columns.map((column) => [column.name, column]));
  const matches = matchNames(names, [...columnNamed.keys()]);
  const dummies = bindDummies(
    matches.flatMap(({ name, column }) => (column === undefined ? name : [])),
    matches.map(({ name }) => name),
    columns.filter((column) => column !== label),
    notes,
  );
  // `city_population` is no dummy, and without this would pass for a city that the data happens to lack.
  const counts = dummies.size > 0 ? beyondFlags(model) : undefined;
  return matches.map(({ name, column }, i): Source | undefined => {
    if (column !== undefined) return { column: columnNamed.get(column)! };
    const dummy = dummies.get(name);
    return dummy?.absent && counts?.has(i) ? undefined : dummy;
  });
}

function byPosition(model: Model, columns: readonly Column[], chosen: boolean, notes: string[]): Source[] {
  const names = quoteList(
    columns.map(({ name }) => name),
    20,
  );
  if (columns.length !== model.inputs.length) {
    throw new InputError(
      `The model has ${model.inputs.length} inputs without names, but ${chosen ? `${setting('features')} lists` : 'the data offers'} ` +
        `${columns.length} columns (${names}). List the model's columns in training order with ${setting('features')}. If they ` +
        'were one-hot encoded before training, train on a DataFrame or save the encoder and the model as one Pipeline.',
    );
  }
  if (!chosen)
    notes.push(`The model does not name its inputs, so they are taken in the data's order: ${names}.`);
  return columns.map((column) => ({ column }));
}

/** The source of each of the model's inputs. */
export function findSources(model: Model, table: Table, choice: ColumnChoice, notes: string[]): Source[] {
  const chosen = choice.features?.map((name) => requireColumn(table, name, 'a model input'));
  if (chosen && new Set(chosen).size < chosen.length)
    throw new InputError(`${setting('features')} lists a column twice.`);
  const [label, ...reserved] = [choice.label, ...(choice.reserved ?? [])].map((name) =>
    name === undefined ? undefined : findColumn(table, name),
  );
  const names = model.inputs.flatMap(({ name }) => name ?? []);
  const named = names.length === model.inputs.length;
  const sources = named ? byName(model, names, chosen ?? table.columns, label, notes) : [];
  if (named && sources.every((source) => source !== undefined)) return sources;

  if (
    !named ||
    (model.inputs.every(({ name }, i) => isPlaceholder(name, i)) && (chosen || !sources.some(Boolean)))
  ) {
    const offered = table.columns.filter((column) => column !== label && !reserved.includes(column));
    return byPosition(model, chosen ?? offered, chosen !== undefined, notes);
  }
  // --features may stand in for columns that were renamed, as long as it contradicts no name that does match.
  if (
    chosen?.length === names.length &&
    sources.every((source, i) => !source || (!source.map && source.column === chosen[i]))
  ) {
    return chosen.map((column) => ({ column }));
  }
  throw new InputError(
    `The model needs ${quoteList(names.filter((_, i) => !sources[i]))}, which ${chosen ? `${setting('features')}` : 'the data'} ` +
      `lacks. The data's columns are ${quoteList(columnNames(table), 20)}. Add columns that the training script ` +
      `computed to the data; if they were only renamed, list them all in the model's order with ${setting('features')}.`,
  );
}

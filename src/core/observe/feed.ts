import { bindModel, type Binding } from '../model/bind/bind';
import type { Model, ModelInput } from '../model/model';
import { withPreprocessing } from '../model/preprocess';
import { mapColumn } from '../table/build';
import { requireColumn, takeRows, type Column, type Table } from '../table/table';
import { recoder, type Trace } from './trace';

/** How the run made each of the values that it handed to a model, in order. */
export interface Feed {
  readonly inputs: readonly (Trace & { /** Empty in an array. */ readonly name: string })[];
  readonly isSparse?: boolean;
  readonly isFloat32?: boolean;
}

export const handedNames = ({ inputs }: Feed): string[] => inputs.map(({ name }, at) => name || String(at));

/** Connects a model to the raw columns of `table`. Only the rows in `used` need be fit for it. */
export function bindThroughFeed(model: Model, feed: Feed, table: Table, used?: Int32Array): Binding {
  const names = handedNames(feed);
  const sources = feed.inputs.map(({ column, recoding }) => ({
    raw: requireColumn(table, column, 'a model input'),
    map: recoding && recoder(recoding),
  }));
  const raws = { ...table, columns: sources.map(({ raw }) => raw) };
  const { rowCount, columns } = used ? takeRows(raws, used) : raws;
  const handed = columns.map((column, at): Column => {
    const { map } = sources[at];
    return { ...(map ? mapColumn(column, map) : column), name: names[at] };
  });
  const bound = bindModel(model, { rowCount, columns: handed }, { features: names });

  const players: Column[] = [];
  const inputs: ModelInput[] = [];
  const derivations = bound.rows.columns.map((column, at) => {
    const { raw, map } = sources[handed.indexOf(column)];
    const input = players.includes(raw) ? players.indexOf(raw) : players.push(raw) - 1;
    if (map) inputs[input] ??= { name: raw.name, type: raw.kind === 'numeric' ? 'number' : 'category' };
    else inputs[input] = { ...bound.model.inputs[at], name: raw.name };
    return { input, map };
  });
  return {
    model: withPreprocessing(bound.model, inputs, derivations),
    rows: { ...table, columns: players },
    notes: bound.notes,
  };
}

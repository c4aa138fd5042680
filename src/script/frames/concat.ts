import type { Machine } from '../run/machine';
import { Frame, itemsOf, reasonOf, type Value } from '../run/values';
import { descends } from './align';
import { derive } from './combine';
import { commonIndex, isArray, isSingle, withNewIndex, type Column, type Data, type Term } from './data';
import { someRows } from './rows';
import { widenData } from './select';

export function sideBySide(machine: Machine, parts: readonly Data[]): Data {
  const first = parts.find(({ source }) => source) ?? parts[0];
  const filled = parts.filter(({ columns }) => columns.length > 0);
  // pandas aligns by index, so a renumbered part no longer lines up with one that has gaps.
  const named = filled.filter(({ form }) => form === 'frame' || form === 'series');
  const aligned =
    filled.every(({ rows }) => rows === first.rows) &&
    named.every(({ gapped, polars }) => polars === true || !gapped === !named[0].gapped);
  const rest = parts.find((part) => part.rest)?.rest;
  machine.step(parts.reduce((count, { columns }) => count + columns.length, 0) >> 3);
  return {
    ...first,
    form: isArray(first) ? 'array' : 'frame',
    columns: parts.flatMap(({ columns }) => columns),
    rows: aligned ? first.rows : machine.opaque('joining tables of different rows'),
    rest: rest && { reason: rest.reason },
    indexId: commonIndex(parts),
  };
}

const sharesRows = (rows: Data['rows'], parts: readonly Data[]) =>
  parts.every((part) => part.source === parts[0].source && descends(part.rows, rows));

const isSplitFrom = (rows: Term, from: Term): boolean =>
  (rows.op === 'split' || rows.op === 'fold') && (rows.args[0] === from || isSplitFrom(rows.args[0], from));

function stackedRows(machine: Machine, parts: readonly Data[]): Term {
  const [first] = parts;
  let common: Term | undefined = first.rows;
  while (common && !sharesRows(common, parts)) common = common.args.at(0);
  // The first table's rows are kept, for a script that slices them off again.
  if (!common) return { ...machine.opaque('stacking tables'), args: [first.rows] };
  if (parts.every(({ rows }) => isSplitFrom(rows, common)))
    return { op: 'stack', args: [common, ...parts.map(({ rows }) => rows)] };
  // Upsampling stacks parts of the training rows, which leaves the held-out rows as they were.
  return someRows(machine, { ...first, rows: common }, 'the script stacks tables', 'too').rows;
}

function stacked(machine: Machine, parts: readonly Data[]): Data {
  const [first] = parts;
  const byName = first.form === 'frame';
  const columns = new Map<string | number, Column>();
  for (const part of parts) {
    part.columns.forEach((column, i) => {
      const id = byName ? column.name : i;
      const earlier = columns.get(id) ?? column;
      const same =
        earlier.value === column.value ||
        (earlier.value.op === 'column' &&
          column.value.op === 'column' &&
          earlier.value.name === column.value.name);
      const levels = earlier.levels && column.levels && [...new Set([...earlier.levels, ...column.levels])];
      columns.set(
        id,
        same
          ? { ...earlier, levels }
          : derive(machine.opaque('concat()'), [earlier, column], { type: earlier.type }),
      );
    });
  }
  const rows = stackedRows(machine, parts);
  // A file that is not at hand is taken to have the same columns as the one that it is stacked on.
  const rest = parts.find(
    (part) => part.rest && !(part.rest.raw && part.columns.length === 0 && !first.rest),
  )?.rest;
  // Tables that were numbered apart give one label to several rows.
  const indexId = parts.every((part) => part.indexId === first.indexId) ? first.indexId : undefined;
  return { ...first, columns: [...columns.values()], rows, rest, gapped: true, numbered: undefined, indexId };
}

/** `concat` and its kin. Undefined when none of the parts is data that we follow. */
export function concatenate(machine: Machine, list: Value | undefined, across: boolean): Frame | undefined {
  const items = itemsOf(list) ?? [];
  const parts = items.flatMap((item) =>
    item instanceof Frame && item.data.form !== 'index' ? [item.data] : [],
  );
  if (parts.length === 0) return undefined;
  const data = across ? sideBySide(machine, parts) : stacked(machine, parts);
  if (parts.length === items.length && (across || !isSingle(data) || data.columns.length === 1))
    return machine.frame(data);
  const reason = reasonOf(machine, list, 'concat()');
  return machine.frame(
    withNewIndex(across ? { ...data, rest: { reason } } : widenData(machine, data, reason)),
  );
}

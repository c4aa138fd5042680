import type { Machine } from '../run/machine';
import { Frame, type Value } from '../run/values';
import { isLabelled, isTable, mapColumns, type Column, type Data, type Term } from './data';

/** The rows whose places are a table's index labels. Undefined where it has other labels. */
const labelsOf = ({ gapped, rows, numbered, index }: Data): Term | undefined =>
  index ? undefined : gapped ? numbered : rows;

export const descends = (rows: Term | undefined, from: Term): boolean =>
  rows !== undefined && (rows === from || descends(rows.args[0], from));

/** A value as pandas sets it beside a table's rows: by index, or by place where either has none. */
export function alignedWith(machine: Machine, target: Data, value: Value): Value {
  if (!(value instanceof Frame)) return value;
  const source = value.data;
  const holdsRows = (data: Data) => isTable(data) || data.form === 'series' || data.form === 'vector';
  if (
    !holdsRows(target) ||
    !holdsRows(source) ||
    !source.source ||
    source.source.path !== target.source?.path
  )
    return value;
  const [own, theirs] =
    isLabelled(target) && isLabelled(source)
      ? [labelsOf(target), labelsOf(source)]
      : [target.rows, source.rows];
  if (!own || !theirs || (own === theirs && descends(target.rows, source.rows))) return value;
  const align = (column: Column): Column =>
    (column.scorer ?? column.decision)
      ? column
      : {
          ...column,
          value: {
            op: 'aligned',
            place: machine.place(),
            args: [column.value, target.rows, own, source.rows, theirs],
          },
          levels: column.levels && [...new Set([...column.levels, null])],
        };
  return machine.frame(mapColumns(source, align));
}

import { derive } from '../frames/combine';
import { withColumns, type Column, type Data } from '../frames/data';
import { findColumn } from '../frames/select';
import type { Call } from '../run/call';
import { Frame, Text, type Value } from '../run/values';

const FACTOR = /Q\(\s*(['"])(.*?)\1\s*\)|'[^']*'|"[^"]*"|([\p{L}_][\p{L}\d_.]*)(\s*[(=])?/gu;

/** The columns that one side of a formula names; undefined when it names anything else or removes a term. */
function columnsIn(side: string, data: Data, { machine }: Call): Column[] | undefined {
  const columns = new Map<string, Column>();
  if (/-\s*[^\s1]/.test(side.replace(/\(.*?\)/g, ''))) return undefined;
  for (const [, , quoted, bare, follower] of side.matchAll(FACTOR)) {
    const name = quoted ?? (follower ? undefined : bare);
    if (name === undefined) continue;
    const column = findColumn(machine, data, new Text(name));
    if (!column) return undefined;
    columns.set(name, column);
  }
  return [...columns.values()];
}

/** The features and label of `smf.logit("y ~ a + C(b)", data)`. The model makes its terms of the features itself. */
export function formulaData(call: Call): [features: Value, label: Value | undefined] {
  const { machine } = call;
  const [frame, sides] = [call.get(1, 'data'), call.text(0, 'formula')?.split('~')];
  if (!(frame instanceof Frame) || sides?.length !== 2)
    return [machine.unknown('the formula', frame instanceof Frame ? frame.data : undefined), undefined];
  const { data } = frame;
  const [label, features] = sides.map((side) => columnsIn(side, data, call));
  const opaque = (columns: Column[]) =>
    columns.map((column) => derive(machine.opaque('a formula'), [column], { maybe: undefined }));
  const framed = (columns: Column[]) => machine.frame({ ...withColumns(data, columns), rest: undefined });
  return [
    features ? framed(features) : machine.unknown('the formula', data),
    label && framed(/^[\s\w]*$/.test(sides[0]) ? label : opaque(label)),
  ];
}

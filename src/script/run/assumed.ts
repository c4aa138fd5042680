import { isSingle, isTable, withNewIndex } from '../frames/data';
import { widenData } from '../frames/select';
import type { Machine } from './machine';
import { Unknown, type Frame, type Value } from './values';

/** One for each unknown, so that a change to it is still there at its next use. */
const tables = new WeakMap<Unknown, Frame>();

/** What unseen code made from data and the script goes on to use as data is assumed to hold the same columns. */
export function assumedData(machine: Machine, value: Value | undefined): Frame | undefined {
  if (!(value instanceof Unknown) || value.inert || value.view || !value.origin) return undefined;
  const { origin, reason, cause } = value;
  const isOutput = origin.columns.some(({ scorer, decision }) => scorer ?? decision);
  const isOne = origin.form === 'series' || origin.form === 'vector';
  if (isOutput || !(isTable(origin) || isOne)) return undefined;
  if (!tables.has(value)) {
    const data = withNewIndex(widenData(machine, origin, reason, cause));
    tables.set(value, machine.frame(isSingle(data) ? { ...data, rest: undefined } : data));
  }
  return tables.get(value);
}

export const asData = (machine: Machine, value: Value): Value => assumedData(machine, value) ?? value;

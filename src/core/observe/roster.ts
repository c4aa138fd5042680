import { remember } from '../maps';
import { rowsWhere, pick } from '../stats/indices';
import type { Column } from '../table/table';
import { ranksOf } from './dependence';
import { NOBODY, SYNTHETIC, type Tie, type Twins } from './people';

/** The scored rows that are audited, each as one person. */
export interface Roster {
  /** Ascending. */
  readonly people: Int32Array;
  /** The scored row of each. */
  readonly at: Int32Array;
  readonly left: Record<'synthetic' | 'unknown' | 'repeated' | 'trainedOn', number>;
  /** The sets of twins of which one was picked, with how often. */
  readonly picked: ReadonlyMap<number, number>;
}

/** 1 for each person whom the model learnt from; `withTwins`, also for those whom it may have. */
export function traineesOf(tie: Tie | undefined, twins: Twins, withTwins = false): Uint8Array {
  const isTrainee = new Uint8Array(twins.peopleCount);
  for (const who of tie ?? []) if (twins.isCertain(who)) isTrainee[who] = 1;
  const sets = withTwins ? new Set(tie?.filter((who) => who >= twins.peopleCount)) : [];
  for (const set of sets) for (const who of twins.members(set)) isTrainee[who] = 1;
  return isTrainee;
}

/** Of twins, anyone who is free will do, since `doubtsOf` names the columns in which that could matter. */
export function rosterOf(tie: Tie, twins: Twins, trainedOn?: Uint8Array): Roster {
  const left = { synthetic: 0, unknown: 0, repeated: 0, trainedOn: 0 };
  const rowOf = new Int32Array(twins.peopleCount).fill(-1);
  const [picked, free] = [new Map<number, number>(), new Map<number, number[]>()];
  const [sure, unsure] = [false, true].map((isSet) =>
    rowsWhere(tie.length, (row) => tie[row] >= twins.peopleCount === isSet),
  );
  for (const row of [...sure, ...unsure]) {
    const who = tie[row];
    if (who === SYNTHETIC || who === NOBODY) {
      left[who === SYNTHETIC ? 'synthetic' : 'unknown']++;
      continue;
    }
    const members = twins.members(who);
    const waiting = twins.isCertain(who) ? [who] : remember(free, who, () => members.toReversed());
    let person = waiting.pop();
    while (person !== undefined && (rowOf[person] >= 0 || trainedOn?.[person])) person = waiting.pop();
    if (person === undefined) left[trainedOn?.[members[0]] ? 'trainedOn' : 'repeated']++;
    else rowOf[person] = row;
    if (person !== undefined && !twins.isCertain(who)) picked.set(who, (picked.get(who) ?? 0) + 1);
  }
  const people = rowsWhere(rowOf.length, (who) => rowOf[who] >= 0);
  return { people, at: pick(rowOf, people), left, picked };
}

/** For how many audited rows a column's value depends on which twin was picked. */
export function doubtsOf(column: Column, { picked }: Roster, twins: Twins): number {
  let rows = 0;
  for (const [who, count] of picked) {
    const [{ ranks }, members] = [ranksOf(column), twins.members(who)];
    if (members.some((person) => ranks[person] !== ranks[members[0]])) rows += count;
  }
  return rows;
}

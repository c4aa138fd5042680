import type { Recipe, Step } from '../../core/prepare/recipe';
import type { Machine } from '../run/machine';
import { timeAsValue } from './combine';
import { isTime, isWide, type Column, type Data, type Term } from './data';

/** A recipe is replayed on one file, so what it takes from another is opaque. */
const ownTerm = (machine: Machine, { file, ...term }: Term, { source }: Data): Term =>
  file === source?.path ? term : machine.opaque(`the use of ${file} for the fit`);

function contentOf(step: Step): string {
  if (step.op === 'call') return `${step.name} ${step.args.join()}`;
  return step.op === 'constant' ? `${typeof step.value} ${step.value}` : JSON.stringify(step);
}

/** Writes out the terms that a fit depends on, each distinct one once. */
export function recipeOf(
  machine: Machine,
  handed: Data,
  label: Column | undefined,
  earlierRows: readonly Term[],
): Recipe {
  const steps: Step[] = [];
  const [byTerm, byContent] = [new Map<Term, number>(), new Map<string, number>()];
  const add = (term: Term): number => {
    let index = byTerm.get(term);
    if (index !== undefined) return index;
    machine.step();
    const operation = term.file === undefined ? term : ownTerm(machine, term, handed);
    const step = { ...operation, args: operation.args.map(add) };
    const content = contentOf(step);
    index = byContent.get(content) ?? steps.push(step) - 1;
    byContent.set(content, index);
    byTerm.set(term, index);
    return index;
  };
  const rows = add(handed.rows);
  const input = (column: Column) => ({
    name: isWide(column) ? column.name.slice(0, -1) : column.name,
    ...(isWide(column) && { wide: true }),
    from: column.from,
    value: add(isTime(column) ? timeAsValue(column) : column.value),
    ...(column.maybe && { maybe: true }),
  });
  return {
    rows,
    ...(earlierRows.length > 0 && { earlierRows: earlierRows.map(add) }),
    label: label && add(label.value),
    inputs: handed.columns.map(input),
    complete: !handed.rest && !handed.columns.some(({ unordered }) => unordered),
    steps,
  };
}

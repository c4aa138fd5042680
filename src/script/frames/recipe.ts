import type { Recipe, Step } from '../../core/prepare/recipe';
import type { DataSource, Fit } from '../analysis';
import type { Machine } from '../run/machine';
import { timeAsValue } from './combine';
import { isAllFloat32, isTime, isWide, type Column, type Data, type Term } from './data';

function contentOf(step: Step): string {
  if (step.op === 'call') return `${step.name}(${step.args.join()})`;
  if (step.op === 'output') return `${step.of} ${step.index}`;
  return step.op === 'constant' ? `${typeof step.value} ${step.value}` : JSON.stringify(step);
}

/** Writes out terms and all that they depend on, each distinct one once. */
export class StepWriter {
  readonly steps: Step[] = [];
  private readonly byTerm = new Map<Term, number>();
  private readonly byContent = new Map<string, number>();

  constructor(
    private readonly machine: Machine,
    private readonly source?: DataSource,
    /** The model whose outputs the steps may read. */
    private readonly model?: Fit | string,
  ) {}

  readonly add = (term: Term): number => {
    let index = this.byTerm.get(term);
    if (index !== undefined) return index;
    const operation = this.machine.findings.savedSteps.fromFile(term) ?? this.own(term);
    const step = { ...operation, args: operation.args.map(this.add) };
    const content = contentOf(step);
    index = this.byContent.get(content) ?? this.steps.push(step) - 1;
    this.byContent.set(content, index);
    this.byTerm.set(term, index);
    return index;
  };

  /** Steps are replayed on one file and with one model, so what they take from another is opaque. */
  private own(term: Term): Term {
    if (term.file === undefined && !term.scorer) return term;
    const { file, scorer, ...plain } = term;
    if (plain.op === 'output')
      return scorer!.includes(this.model!)
        ? plain
        : { op: 'opaque', what: plain.what, place: plain.place, args: [] };
    return file === this.source?.path ? plain : this.machine.opaque(`the use of ${file} for the fit`);
  }
}

/** Writes out what a fit depends on. The result finishes the recipe, given the rows that the model goes on to score. */
export function recipeOf(
  machine: Machine,
  handed: Data,
  label: Column | undefined,
  weight: Term | undefined,
  earlierRows: readonly Term[],
): (scored: readonly Term[]) => Recipe {
  const write = () => {
    const { add, steps } = new StepWriter(machine, handed.source);
    const input = (column: Column) => ({
      name: isWide(column) ? column.name.slice(0, -1) : column.name,
      ...(isWide(column) && { wide: true }),
      from: column.from,
      value: add(isTime(column) ? timeAsValue(column) : column.value),
      ...(column.maybe && { maybe: true }),
    });
    const recipe = {
      rows: add(handed.rows),
      ...(earlierRows.length > 0 && { earlierRows: earlierRows.map(add) }),
      label: label && add(label.value),
      ...(weight && { weight: add(weight) }),
      inputs: handed.columns.map(input),
      ...(handed.columns.some(({ isSparse }) => isSparse) && { mayBeSparse: true }),
      ...(isAllFloat32(handed) && { isFloat32: true }),
      complete: !handed.rest && !handed.columns.some(({ unordered }) => unordered),
      steps,
    };
    return { recipe, add };
  };
  const atFit = write();
  machine.step(atFit.recipe.steps.length);
  return (scored) => {
    // Transformers are usually saved after the fit.
    const { recipe, add } = machine.findings.savedSteps.isEmpty ? atFit : write();
    const fitSteps = recipe.steps.length;
    // Only a filter can be mistaken for cleaning when it is a split.
    const isNeeded = scored.length > 0 && recipe.steps.some(({ op }) => op === 'filter');
    return isNeeded
      ? { ...recipe, fitSteps, scored: [...new Set(scored.map(add).reverse())].reverse() }
      : recipe;
  };
}

import type { ScriptCutoff, ScriptRule } from '../../core/prepare/cutoffs';
import type { DataSource, Fit } from '../analysis';
import { StepWriter } from '../frames/recipe';
import type { Machine } from '../run/machine';

const MOST_CUTOFFS = 12;

/** What the script does with one model's outputs; undefined where it does nothing. */
export function ruleOf(machine: Machine, model: Fit | string, source?: DataSource): ScriptRule | undefined {
  const { cutoffs, names, predicts } = machine.findings.uses.of(model);
  if (cutoffs.length + names.length === 0 && !predicts) return undefined;
  const writer = new StepWriter(machine, source, model);
  const distinct = new Map<string, ScriptCutoff>();
  for (const { use, test, top, place } of cutoffs) {
    const written =
      use === 'swept'
        ? { use }
        : { use, test: test && writer.add(test), top: top && { ...top, amount: writer.add(top.amount) } };
    distinct.set(JSON.stringify(written), { ...written, place });
  }
  return {
    cutoffs: [...distinct.values()].slice(-MOST_CUTOFFS),
    predicts,
    names: names.map(({ name, value }) => ({ name, value: writer.add(value) })),
    steps: writer.steps,
  };
}

import type { Fit, ScriptAnalysis, ScriptEnvironment } from './analysis';
import { Call } from './run/call';
import { Instance } from './run/definitions';
import { executeBlock } from './run/execute';
import { FIT_CALL, spanKey, type EditSite } from './run/findings';
import { moduleScope } from './run/imports';
import { Machine, OutOfSteps } from './run/machine';
import { parseCell } from './syntax/parse';

const LONGEST_SCRIPT = 1_000_000;

/** Functions that nothing calls yet may still hold a fit: an entry point, or one being written. */
function runUncalledFunctions(machine: Machine): void {
  machine.isSpeculating = true;
  const required = (closure: Machine['functions'][number]) =>
    closure.syntax.parameters.length - closure.defaults.size;
  for (const closure of machine.functions.toReversed().sort((a, b) => required(a) - required(b))) {
    if (closure.called) continue;
    const mark = machine.heap.mark();
    const self =
      closure.owner && !closure.decorators.includes('staticmethod')
        ? [new Instance(machine.scope(), closure.owner)]
        : [];
    closure.call(new Call(machine, closure.syntax.name, self));
    machine.heap.undo(mark);
  }
}

/** When we gave up, every call that looks like a fit and was not reached is unknown. */
function unreachedFits({ cells, findings }: Machine): Fit[] {
  return cells.flatMap((text, cell) =>
    [...text.matchAll(FIT_CALL)]
      .map(({ index, 0: call }) => ({ cell, start: index, end: index + call.length }))
      .filter(
        ({ start }) =>
          !findings.fits.some(({ span }) => span.cell === cell && span.start <= start && start < span.end),
      )
      .map((span) => ({
        span,
        label: null,
        features: null,
        inputs: null,
        savedTo: [],
        unknown: 'the script is too long or too deeply nested to follow',
      })),
  );
}

/** A call that runs many times is reported once for each different outcome. */
function distinctFits(fits: readonly Fit[]): Fit[] {
  const runs = new Map<string, number>();
  for (const { span } of fits) runs.set(spanKey(span), (runs.get(spanKey(span)) ?? 0) + 1);
  const distinct = new Map<string, Fit>();
  for (const fit of fits) {
    const place = spanKey(fit.span);
    const key =
      runs.get(place) === 1
        ? place
        : JSON.stringify([place, fit.estimator, fit.source, fit.label, fit.features, fit.recipe]);
    const earlier = distinct.get(key) ?? fit;
    distinct.set(key, { ...earlier, savedTo: [...new Set([...earlier.savedTo, ...fit.savedTo])] });
  }
  return [...distinct.values()].sort((a, b) => a.span.cell - b.span.cell || a.span.start - b.span.start);
}

/** The analysis, with what a quick fix needs besides. It fills `sites` when given. */
export function traceScript(cells: readonly string[], environment: ScriptEnvironment, sites?: EditSite[]) {
  const machine = new Machine(cells, environment);
  const { findings } = machine;
  findings.sites = sites;
  try {
    if (cells.reduce((length, cell) => length + cell.length, 0) > LONGEST_SCRIPT) throw new OutOfSteps();
    const scope = (machine.globals = moduleScope(machine, '__main__'));
    cells.forEach((text, cell) => {
      for (const chunk of parseCell(text))
        executeBlock(chunk.statements, { machine, scope, code: { chunk, cell, module: '__main__' } });
    });
    runUncalledFunctions(machine);
  } catch (error) {
    // A RangeError is the call stack overflowing on deeply nested code.
    if (!(error instanceof OutOfSteps || error instanceof RangeError)) throw error;
    for (const fit of unreachedFits(machine)) findings.fits.push(fit);
  }
  const reached = new Set(findings.fits.map(({ span }) => spanKey(span)));
  const saved = new Set(findings.fits.flatMap(({ savedTo }) => savedTo));
  const skipped = findings.skippedFits
    .filter(({ span }) => !reached.has(spanKey(span)))
    .map((fit) => ({ ...fit, savedTo: fit.savedTo.filter((path) => !saved.has(path)) }));
  return {
    fits: distinctFits([...findings.fits, ...skipped]),
    mentions: [...findings.mentions.values()],
    faults: findings.faults,
  };
}

/** Follows the data's columns through Python code, without running it. */
export function analyzeScript(cells: readonly string[], environment: ScriptEnvironment): ScriptAnalysis {
  const { fits, mentions } = traceScript(cells, environment);
  return { fits, mentions };
}

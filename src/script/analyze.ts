import { groupedBy } from '../core/maps';
import { recipeKey, type Recipe } from '../core/prepare/recipe';
import { protectedKindOfName } from '../core/roles/protected';
import {
  soundsDerived,
  UNNAMED_FILE,
  type Fit,
  type ScriptAnalysis,
  type ScriptEnvironment,
} from './analysis';
import { ruleOf } from './decisions/rule';
import { LIBRARIES } from './libraries/registry';
import { Call } from './run/call';
import { Instance } from './run/definitions';
import { evaluate } from './run/evaluate';
import { executeBlock } from './run/execute';
import { FIT_CALL, spanKey, type Findings } from './run/findings';
import { runFile } from './run/imports';
import { Machine, OutOfSteps, type Approach } from './run/machine';

const LONGEST_SCRIPT = 1_000_000;

export const newMachine = (
  cells: readonly string[],
  environment: ScriptEnvironment,
  approach: Approach = {},
): Machine => new Machine(cells, environment, { evaluate, executeBlock, runFile }, LIBRARIES, approach);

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
    machine.returning(() => {
      machine.moveTo(closure.context.code, closure.range!);
      closure.call(new Call(machine, closure.syntax.name, self));
    });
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

/** Adds to a fit what the rest of the script did with its model. */
function finish(machine: Machine, fit: Fit): void {
  const use = machine.findings.uses.of(fit);
  const { savedBare, savedBehind, scored, classNames } = use;
  let { recipe } = use;
  if (fit.savedTo.length === 0 && savedBare.length > 0) {
    fit.savedTo = savedBare;
    recipe = use.bareRecipe ?? recipe;
  } else if (fit.savedTo.length === 0 && savedBehind.length > 0) {
    fit.savedTo = savedBehind.map(({ path }) => path);
    fit.reached ??= recipe?.([]);
    recipe = use.recipeFrom?.(savedBehind[0].inputs);
  }
  const isOwn = ({ source }: (typeof scored)[number]) => source?.path === fit.source?.path;
  const scoredFiles = scored.flatMap((each) => (isOwn(each) ? [] : (each.source ?? [])));
  fit.recipe = recipe?.(scored.filter(isOwn).map(({ rows }) => rows));
  fit.rule = ruleOf(machine, fit, fit.source);
  Object.assign(fit, classNames && { classNames }, scoredFiles.length > 0 && { scoredFiles });
}

/** The recipe of a fit that may have been trained on any of a splitter's folds. */
const onAnyFold = (recipe: Recipe): Recipe => ({
  ...recipe,
  scored: undefined,
  steps: recipe.steps.slice(0, recipe.fitSteps).map((step) =>
    step.op === 'fold'
      ? {
          op: 'subset',
          why: 'the model of any fold may be the one that is saved',
          place: step.place,
          args: step.args.slice(0, 1),
        }
      : step,
  ),
});

/**
 * A call that runs many times is reported once for each different outcome, and for each model that it saves.
 * The folds of one splitter count as one outcome.
 */
function distinctFits(fits: readonly Fit[]): Fit[] {
  const distinct = [...groupedBy(fits, ({ span }) => spanKey(span)).values()].flatMap((runs) => {
    if (runs.length === 1) return runs;
    const outcomeOf = ({ estimator, source, label, features, recipe }: Fit) =>
      JSON.stringify([estimator, source, label, features, recipe && recipeKey(onAnyFold(recipe))]);
    return [...groupedBy(runs, outcomeOf).values()].flatMap((alike) => {
      const savers = alike.filter(({ savedTo }) => savedTo.length > 0);
      if (savers.length === 0) return alike.slice(-1);
      return [...groupedBy(savers, ({ savedTo }) => [...new Set(savedTo)].sort().join()).values()].map(
        (rivals) => {
          const last = rivals.at(-1)!;
          const isSettled = rivals.every(
            ({ recipe }) => !recipe || recipeKey(recipe) === recipeKey(last.recipe!),
          );
          return isSettled ? last : { ...last, recipe: onAnyFold(last.recipe!) };
        },
      );
    });
  });
  return distinct
    .map((fit) => ({ ...fit, savedTo: [...new Set(fit.savedTo)] }))
    .sort((a, b) => a.span.cell - b.span.cell || a.span.start - b.span.start);
}

type Extras = Pick<Findings, 'sites' | 'watcher'>;

function trace(
  cells: readonly string[],
  environment: ScriptEnvironment,
  approach: Approach,
  extras: Extras = {},
) {
  const machine = newMachine(cells, environment, approach);
  const { findings } = machine;
  Object.assign(findings, extras);
  let isComplete = true;
  try {
    if (cells.reduce((length, cell) => length + cell.length, 0) > LONGEST_SCRIPT) throw new OutOfSteps();
    machine.returning(() => runFile(machine, approach.caller, '__main__'));
    runUncalledFunctions(machine);
  } catch (error) {
    // A RangeError is the call stack overflowing on deeply nested code.
    if (!(error instanceof OutOfSteps || error instanceof RangeError)) throw error;
    isComplete = false;
    for (const fit of unreachedFits(machine)) findings.fits.push(fit);
  }
  for (const fit of [...findings.fits, ...findings.skippedFits]) finish(machine, fit);
  const reached = new Set(findings.fits.map(({ span }) => spanKey(span)));
  const saved = new Set(findings.fits.flatMap(({ savedTo }) => savedTo));
  const skipped = findings.skippedFits
    .filter(({ span }) => !reached.has(spanKey(span)))
    .map((fit) => ({ ...fit, savedTo: fit.savedTo.filter((path) => !saved.has(path)) }));
  return {
    // A caller's own fits have no place in the script.
    fits: distinctFits([...findings.fits, ...skipped].filter(({ span }) => span.end > 0)),
    loaded: findings.uses.loadedFiles.flatMap((file) => {
      const rule = ruleOf(machine, file);
      return rule ? { file, rule } : [];
    }),
    mentions: [...findings.mentions.values()],
    findings,
    isComplete,
    approach,
  };
}

type Trace = ReturnType<typeof trace>;

/** The script by itself or, where that does not lead to its data, the first approach that does. */
function bestTrace(cells: readonly string[], environment: ScriptEnvironment): Trace {
  const by = (approach: Approach) => trace(cells, environment, approach);
  const hasData = ({ fits }: Trace) => fits.some(({ source }) => source && environment.header(source));
  const mayGoOn = () => environment.mayLookFurther?.() === true;
  let best = by({});
  if (best.fits.length === 0 || !best.isComplete) return best;
  if (!hasData(best) && mayGoOn())
    for (const caller of environment.callers!()) {
      const called = mayGoOn() ? by({ caller }) : best;
      if (hasData(called) || (called.findings.unfound.length > 0 && best.findings.unfound.length === 0))
        best = called;
      if (hasData(best)) break;
    }
  if (!hasData(best) && mayGoOn()) {
    const unfound = best.fits.find(({ source }) => source)?.source?.path ?? best.findings.unfound.at(0);
    const matched =
      unfound === undefined || soundsDerived(unfound) ? best : by({ ...best.approach, unfound });
    const isFitting = matched.fits.some(
      ({ source, label }) => source?.path === UNNAMED_FILE && label !== null,
    );
    if (!hasData(matched) && matched !== best) for (const fit of best.fits) fit.isDataUnfound = true;
    if (isFitting && hasData(matched) && matched.findings.faults <= best.findings.faults) best = matched;
  }
  if (best.findings.named.size > 0) best = by({ ...best.approach, named: best.findings.named });
  const { hasLabelApart, isSplitElsewhere } = best.findings;
  const hasGroups = ({ source }: Fit) =>
    source && environment.header(source)?.some(({ name }) => protectedKindOfName(name));
  // Cleaning may have kept the model's columns alone, and left the protected ones in the raw file.
  const isStripped = (fit: Fit) =>
    fit.source &&
    soundsDerived(fit.source.path) &&
    !hasGroups(fit) &&
    environment.header(fit.source)?.every(({ name }) => name === fit.label || fit.features?.includes(name));
  const isApart = hasLabelApart || isSplitElsewhere;
  if (!(isApart || best.fits.every(isStripped)) || !mayGoOn()) return best;
  // The stage knows who was held out, and their columns before scaling and oversampling.
  const staged = by({ ...best.approach, prefersStages: true });
  const isExact = ({ unknown, recipe }: Fit) =>
    !unknown && recipe?.steps.every((step) => step.op !== 'opaque' && (step.op !== 'subset' || step.adds));
  const isBetter = hasLabelApart ? !staged.findings.hasLabelApart : staged.fits.every(isExact);
  return hasData(staged) && isBetter && (isApart || staged.fits.every(hasGroups)) ? staged : best;
}

/** The analysis, with what a quick fix needs besides. It fills `sites` and tells `watcher`, when given. */
export function traceScript(cells: readonly string[], environment: ScriptEnvironment, extras: Extras): Trace {
  const { caller, ...approach } = bestTrace(cells, environment).approach;
  // Edits that follow the script's statements need it to be the one that is run.
  return trace(cells, environment, extras.sites ? { ...approach, caller } : approach, extras);
}

/** Follows the data's columns through Python code, without running it. */
export function analyzeScript(cells: readonly string[], environment: ScriptEnvironment): ScriptAnalysis {
  const { fits, loaded, mentions } = bestTrace(cells, environment);
  return { fits, loaded, mentions };
}

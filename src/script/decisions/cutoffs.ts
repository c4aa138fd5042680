import type { CellFunction } from '../../core/prepare/recipe';
import { combine, constant } from '../frames/combine';
import type { Column, Data, Term } from '../frames/data';
import { spanKey } from '../run/findings';
import type { Machine } from '../run/machine';
import { Frame, Unknown, type Value } from '../run/values';
import { noteUse, type FoundCutoff, type Scorer } from './uses';

const MOST_NAMES = 12;

const outputsKnown = new WeakMap<Term, boolean>();

/** Whether a value is worked out from a model's outputs. */
export function readsOutputs(term: Term): boolean {
  if (!outputsKnown.has(term)) outputsKnown.set(term, term.op === 'output' || term.args.some(readsOutputs));
  return outputsKnown.get(term)!;
}

/** Whether a column is a model's score itself, which rises towards its second class. */
export const isScore = ({ value }: Column): boolean => value.op === 'output' && value.index !== 0;

function record(machine: Machine, scorer: Scorer, cutoff: Omit<FoundCutoff, 'place'>): FoundCutoff {
  const found = { ...cutoff, place: machine.place() };
  for (const model of scorer) machine.findings.uses.of(model).cutoffs.push(found);
  return found;
}

/** The scores are ranked or banded in a way that may be the script's decision. */
export function noteRanking(machine: Machine, { scorer }: Column, top?: FoundCutoff['top']): void {
  if (scorer) record(machine, scorer, { use: 'ranks', top });
}

/** Taking the first rows after sorting by score. */
export function noteFirstRows(
  machine: Machine,
  { rows, columns }: Data,
  count: Column,
  within?: Column,
): void {
  const score = rows.op === 'sort' ? columns.find(({ value }) => value === rows.args.at(-1)) : undefined;
  if (!score || rows.op !== 'sort') return;
  const isPlain =
    rows.descending.at(-1) === true && isScore(score) && (!within || within.value.op === 'column');
  noteRanking(
    machine,
    score,
    isPlain ? { amount: count.value, isShare: false, within: within?.from[0] } : undefined,
  );
}

/** `rank <= 5`, or a score against its own quantile. */
function topOf(score: Column, limit: Column, isAbove: boolean, isStrict: boolean): FoundCutoff['top'] {
  const { value } = limit;
  if (
    value.op === 'statistic' &&
    value.name === 'quantile' &&
    value.args[0] === score.value &&
    isScore(score)
  )
    return { amount: constant(1 - value.at!).value, isShare: true };
  if (!score.rank) return undefined;
  const { isDescending, isShare, within } = score.rank;
  if (!isDescending && !isShare) return undefined;
  // The test may pick out the others, as `rank > 5` does.
  const amount = isShare
    ? isDescending
      ? limit
      : combine('-', [constant(1), limit])
    : combine('-', [limit, constant(+(isStrict !== isAbove))]);
  return { amount: amount.value, isShare, within };
}

/** A comparison's result, marked as a decision where it sets a model's scores against a cut-off. */
export function noteComparison(
  machine: Machine,
  name: CellFunction,
  parts: readonly Column[],
  operands: readonly Value[],
  result: Column,
): Column {
  const at = parts.findIndex(({ scorer }) => scorer);
  if (at < 0 || !/^[<>]=?$/.test(name)) return result;
  const [score, limit] = [parts[at], parts[1 - at]];
  const scorer = score.scorer!;
  // Errors and comparisons of two models decide nothing about a person.

  const readsLabel = scorer.some(
    (fit) =>
      typeof fit !== 'string' &&
      fit.label !== null &&
      result.from.includes(fit.label) &&
      !limit.doubt &&
      !fit.features?.includes(fit.label),
  );
  if (readsLabel || (limit.scorer && limit.scorer[0] !== scorer[0])) return result;
  const { uses } = machine.findings;
  const site = spanKey(machine.here());
  const isInLoop = machine.loopItems.length > uses.of(scorer[0]).loopDepth;
  const others = uses
    .of(scorer[0])
    .cutoffs.filter(
      (other) =>
        isInLoop &&
        other.site === site &&
        other.limit!.op === 'constant' &&
        limit.value.op === 'constant' &&
        other.limit!.value !== limit.value.value,
    );
  for (const other of others) other.use = 'swept';
  const isSwept =
    others.length > 0 || machine.loopItems.slice(uses.of(scorer[0]).loopDepth).includes(operands[1 - at]);
  const cutoff = record(machine, scorer, {
    use: isSwept ? 'swept' : 'mask',
    test: result.value,
    top: topOf(score, limit, name.startsWith('>') === (at === 0), name.length === 1),
    site,
    limit: limit.value,
  });
  return { ...result, decision: { scorer, cutoff } };
}

/** Whether a value reads a raw column besides a test, as a policy that overrides the scores does. */
const readsBesides = (term: Term, test: Term | undefined): boolean =>
  term !== test &&
  (term.op === 'column' || (term.op === 'call' && term.args.some((arg) => readsBesides(arg, test))));

/** What a metric of decisions is given is the script's decision, however it was made from the scores. */
export function noteJudged(machine: Machine, given: Value | undefined): void {
  const data = given instanceof Frame ? given.data : given instanceof Unknown ? given.origin : undefined;
  const column = data?.columns.length === 1 ? data.columns[0] : undefined;
  if (!column) return;
  const { decision, scorer, value } = column;
  if (decision) {
    const { test, use } = decision.cutoff;
    if (use !== 'swept' && readsBesides(value, test)) record(machine, decision.scorer, { use: 'judged' });
    else noteUse(column, 'judged');
  } else if (scorer && machine.findings.uses.of(scorer[0]).isAskedForScores) {
    const test = given instanceof Frame ? combine('==', [column, constant(1)]).value : undefined;
    record(machine, scorer, { use: 'judged', test });
  }
}

/** `approve = proba >= 0.8` and `risk = proba` tell which way the scores point. */
export function noteName(machine: Machine, name: string, value: Value): void {
  if (!(value instanceof Frame) || value.data.columns.length !== 1) return;
  const [column] = value.data.columns;
  if (column.decision?.cutoff.use === 'swept') return;
  noteUse(column, 'applied');
  for (const { names } of machine.findings.uses.behind(column))
    if (names.length < MOST_NAMES) names.push({ name, value: column.value });
}

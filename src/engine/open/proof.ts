import { InputError, quoteList, refusal } from '../../core/errors';
import type { Binding } from '../../core/model/bind/bind';
import { tellingRows } from '../../core/model/bind/sample';
import type { Model } from '../../core/model/model';
import { columnsFrom } from '../../core/model/witness';
import { openConditions } from '../../core/prepare/branches';
import { USUAL_SEEDS } from '../../core/prepare/named-split';
import { roundsItsOwnWay, type Recipe } from '../../core/prepare/recipe';
import type { Replayed } from '../../core/prepare/replay';
import type { ScriptReading } from '../../core/prepare/replayer';
import type { Supposed } from '../../core/prepare/training-rows';
import { hear, type Hearing } from '../../core/proof/hearing';
import { missedMidpoints } from '../../core/proof/midpoints';
import { countTo } from '../../core/stats/indices';
import { takeColumnRows, takeRows, type Column } from '../../core/table/table';
import type { Handed } from '../../formats/xgboost/inputs';
import { whole } from '../../present/format';
import type { OpenAudit } from './audit';
import { modelFile, isScripted } from './model-file';

// Sets a replay of the script against what the saved model recorded of its training. See docs/proof.md.

export type Reading = ScriptReading & Partial<Handed>;

export interface Proof {
  readonly reading: Reading;
  /** The training file, replayed in that way. */
  readonly replayed: Replayed;
  readonly provesRows?: boolean;
  readonly provesPreparation?: boolean;
  /** How the model's training differs from the script or data as they now stand, as a phrase. */
  readonly since?: string;
  readonly isContradicted?: boolean;
  /** Why no numbers can be given. */
  readonly refusal?: string;
}

/** The script's own file, and how to replay it and feed a model from it. */
export interface Trial {
  readonly audit: OpenAudit;
  replay(this: void, reading: ScriptReading): Replayed;
  bind(this: void, model: Model, replayed: Replayed): Binding;
}

interface Attempt {
  readonly reading: Reading;
  readonly replayed: Replayed;
  readonly bound: Binding;
  readonly supposed: Supposed;
  readonly hearing: Hearing;
}

/** Bounds the search for another seed, as rows replayed in all. */
export const MOST_ROWS_SEARCHED = 200_000;
/** The same where the script may well be right, so that the search must cost little. */
const MOST_ROWS_UNPROMPTED = 50_000;
/** Each doubles the readings to try. */
const MOST_CONDITIONS = 4;
const COMPARED_ROWS = 2000;
const SAME_SCORE = 1e-6;

export function hearOn({ model, rows }: Binding, supposed: Supposed): Hearing {
  const inputsOf = (own: Int32Array) => {
    const taken: Column[] = [];
    return columnsFrom((input) => (taken[input] ??= takeColumnRows(rows.columns[input], own)));
  };
  return hear(model.witnesses ?? [], { ...supposed, inputsOf });
}

/** Undefined for a reading that could not have trained the model. */
async function hearReading({ audit, replay, bind }: Trial, reading: Reading): Promise<Attempt | undefined> {
  await audit.request.job.checkpoint();
  try {
    const [model, replayed] = [await modelFile(audit, reading), replay(reading)];
    const [bound, supposed] = [bind(model, replayed), replayed.training(model.task !== 'regression')];
    return { reading, replayed, bound, supposed, hearing: hearOn(bound, supposed) };
  } catch (error) {
    return void refusal(error);
  }
}

const missesOf = ({ bound, supposed }: Attempt) => missedMidpoints(bound, supposed.rows);

/** As `hearReading`, with the scalers' sums added up in the order that gives the model's thresholds to the last bit. */
async function tryReading(trial: Trial, given: Reading): Promise<Attempt | undefined> {
  const reading = { ...given, sumsByRow: undefined, inexact: undefined };
  const pairwise = await hearReading(trial, reading);
  if (!pairwise || !roundsItsOwnWay(trial.audit.spec.training!.recipe!)) return pairwise;
  const misses = missesOf(pairwise);
  if (misses.length === 0) return pairwise;
  const byRow = (await hearReading(trial, { ...reading, sumsByRow: true })) ?? pairwise;
  const others = missesOf(byRow);
  const [best, left] = others.length < misses.length ? [byRow, others] : [pairwise, misses];
  const inexact = [...new Set(left)];
  return {
    ...best,
    reading: { ...best.reading, inexact },
    replayed: { ...best.replayed, inexact },
  };
}

const isConfirmed = ({ hearing }: Attempt) => !hearing.objection && hearing.rows;

const isProved = ({ hearing }: Attempt) => !hearing.objection && hearing.preparation;

/** What the model's record might have been expected to check, and could not. */
function caveatsOn({ hearing, replayed }: Attempt): string[] {
  if (hearing.objection) return [];
  const { silence, hidden = [] } = hearing;
  const advice = 'changed after training, retrain before you rely on this audit.';
  if (hidden.length > 0)
    return [
      `The model cannot check the values of ${quoteList(hidden)}: its trees' counts are only rough, and would fit other values as well. If they or their preparation ${advice}`,
    ];
  return silence && replayed.heldOut
    ? [
        `The model cannot tell the script's training rows from those of another split: ${silence.cause ?? 'it recorded too little'}. If the seed, the data or its preparation ${advice}`,
      ]
    : [];
}

function proofOf(attempt: Attempt, since?: string): Proof {
  const { reading, replayed } = attempt;
  return {
    reading,
    replayed: { ...replayed, notes: [...replayed.notes, ...caveatsOn(attempt)] },
    since,
    provesRows: isConfirmed(attempt),
    provesPreparation: isProved(attempt),
  };
}

/** Each way to read the script, plainest first. `isOpen` marks those that the script itself leaves open. */
function readingsOf(plain: Reading, { steps, mayBeSparse = false }: Recipe, model: Model) {
  const versioned = steps.find((step) => step.op === 'byPandas');
  const first = plain.pandas ?? versioned?.usual;
  const isXgboost = model.readsHanded === true;
  const choices: [change: Reading, isOpen: boolean][][] = [
    isXgboost ? [[{ sparse: true }, mayBeSparse]] : [],
    versioned ? [[{ pandas: first === 2 ? 3 : 2 }, plain.pandas === undefined]] : [],
    plain.saved ? [[{ saved: undefined }, false]] : [],
    isXgboost ? [[{ isRounded: true }, false]] : [],
  ];
  return choices
    .flat()
    .reduce(
      (all, [change, isOpen]) => [
        ...all,
        ...all.map((each) => ({ reading: { ...each.reading, ...change }, isOpen: each.isOpen && isOpen })),
      ],
      [{ reading: { ...plain, pandas: first, scalesInFloat64: model.scalesInFloat64 }, isOpen: true }],
    );
}

/** Ways past what reading could not follow: unseen code changed nothing, and each open condition held or failed. */
function suppositionsOf(recipe: Recipe): Reading[] {
  const conditions = openConditions(recipe);
  const hasUnseen = recipe.steps.some((step) => step.op === 'opaque' && step.mayChangeNothing);
  const skipping = hasUnseen ? { skipsUnseen: true } : undefined;
  if (conditions.length === 0 || conditions.length > MOST_CONDITIONS) return skipping ? [skipping] : [];
  return conditions
    .reduce<string[][]>((all, condition) => [...all, ...all.map((failed) => [...failed, condition])], [[]])
    .map((failed) => ({ ...skipping, failed }));
}

/** Undefined where the model cannot score the rows. */
async function scoresOf({ bound, replayed }: Attempt, among: Int32Array) {
  const kept = new Set(replayed.rows);
  const rows = takeRows(
    bound.rows,
    among.filter((row) => kept.has(row)),
  );
  const scores = await bound.model.predict(rows).catch(refusal);
  return scores instanceof InputError || scores.includes(NaN) ? undefined : scores;
}

/** Of readings that no record objects to, the first, unless another would give other results. */
async function settle(attempts: readonly Attempt[]): Promise<Proof> {
  if (attempts.length === 1) return proofOf(attempts[0]);
  const { rows: kept, table } = attempts[0].replayed;
  const among = Int32Array.from(tellingRows(takeRows(table, kept), COMPARED_ROWS), (at) => kept[at]);
  const possible = [];
  for (const attempt of attempts) {
    const scores = await scoresOf(attempt, among);
    if (scores) possible.push({ ...attempt, scores });
  }
  const [first, ...others] = possible;
  const rival = others.find(
    ({ scores, replayed }) =>
      String(replayed.heldOut ?? replayed.rows) !== String(first.replayed.heldOut ?? first.replayed.rows) ||
      scores.some((score, at) => Math.abs(score - first.scores[at]) > SAME_SCORE),
  );
  if (!rival) return proofOf(first ?? attempts[0]);
  const refusal =
    rival.reading.pandas !== first.reading.pandas
      ? 'The script prepares its data in one way under pandas 2 and in another under pandas 3, and the model does not record which. Name the version in requirements.txt, as in "pandas==2.3.3".'
      : 'XGBoost takes the zeros of a sparse matrix for missing values, and nothing tells whether this model was trained on one. Save the encoder and the model as one Pipeline.';
  return { ...proofOf(first), refusal };
}

/** The lengths of the file at which the script would have trained on this many rows. */
function earlierLengths({ replay }: Trial, { reading, replayed }: Attempt, rowCount: number): number[] {
  const countAt = (firstRows: number) => replay({ ...reading, firstRows }).trainedOn?.length ?? 0;
  let [low, high] = [rowCount, replayed.table.rowCount];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (countAt(middle) < rowCount) low = middle + 1;
    else high = middle;
  }
  return [low, low + 1, low + 2].filter(
    (length) => length < replayed.table.rowCount && countAt(length) === rowCount,
  );
}

/** The two commonest changes after training can be undone: rows appended to the file, and another seed. */
async function recover(trial: Trial, attempt: Attempt): Promise<Proof | undefined> {
  const { reading, replayed, bound, supposed, hearing } = attempt;
  // To overrule a script that is not contradicted takes an exact match.
  const [mostRows, isFound] = hearing.objection
    ? [MOST_ROWS_SEARCHED + 2 * replayed.table.rowCount, isConfirmed]
    : [MOST_ROWS_UNPROMPTED, isProved];
  const { rowCount } = replayed.table;
  const recorded = bound.model.witnesses?.find((witness) => witness.rowCount !== undefined)?.rowCount;
  const from = trial.audit.spec.training!.recipe!.steps.findLast(
    (step) => step.op === 'split' || step.op === 'fold',
  )?.seed;
  const seeds = [...new Set([bound.model.seed ?? [], USUAL_SEEDS].flat())].filter((seed) => seed !== from);
  const changes: [Reading, string][] =
    recorded !== undefined && recorded < supposed.rows.length
      ? earlierLengths(trial, attempt, recorded).map((firstRows) => [
          { firstRows },
          `the file had its first ${whole(firstRows)} rows`,
        ])
      : from === undefined
        ? []
        : seeds
            .slice(0, mostRows / rowCount)
            .map((to) => [{ reseeded: { from, to } }, `the seed was ${to}, not ${from}`]);
  for (const [change, since] of changes) {
    const changed = await tryReading(trial, { ...reading, ...change });
    if (changed && isFound(changed)) return proofOf(changed, since);
  }
  return undefined;
}

/** Tests the inputs alone, by whether the training rows can be among all of the file's. */
function hearLoosely({ bound, supposed, replayed }: Attempt): Hearing | undefined {
  for (const rows of [countTo(replayed.table.rowCount), replayed.rows]) {
    try {
      return hearOn(bound, { ...supposed, rows, isOrdered: false, mayBeFewer: true });
    } catch (error) {
      // Rows that the script removes may hold values that the model cannot take.
      refusal(error);
    }
  }
  return undefined;
}

/** Every reading is contradicted. Inputs that hold up on other rows leave only the rows in doubt. */
function stepDown({ audit: { spec } }: Trial, attempts: readonly Attempt[]): Proof {
  const objections = attempts.flatMap(({ hearing }) => (hearing.objection ? hearing : []));
  const { objection, isPreparation } = objections.find((each) => each.isPreparation) ?? objections[0];
  const cause =
    objection.column === undefined ? objection.cause : `it learnt from other values of "${objection.column}"`;
  const needsNoRows = spec.heldOut !== undefined || spec.data !== spec.training!.data;
  const sound = attempts.find((attempt) => {
    const loose = isPreparation ? undefined : hearLoosely(attempt);
    return loose && !loose.objection && (loose.rows || needsNoRows);
  });
  const { reading, replayed } = sound ?? attempts[0];
  const heldOutUnknown = `the model was not trained on the rows that the script now gives (${cause})`;
  const isVouchedFor = spec.anyScale === true || !isScripted(spec);
  return {
    reading,
    replayed: {
      ...replayed,
      heldOut: undefined,
      trainedOn: undefined,
      trainsOnAll: undefined,
      heldOutUnknown,
    },
    isContradicted: true,
    refusal:
      sound || isVouchedFor
        ? undefined
        : `The model does not come from the script and data as we read them: ${cause}. If either has changed, run the script again. If not, have it save its prepared table and read that back before the split.`,
  };
}

export async function prove(trial: Trial, plain: Reading): Promise<Proof> {
  const { spec } = trial.audit;
  const unproved = () => ({ reading: plain, replayed: trial.replay(plain) });
  const model =
    spec.model === undefined || spec.medium ? undefined : await modelFile(trial.audit).catch(refusal);
  if (!model || model instanceof InputError) return unproved();

  const attempts: Attempt[] = [];
  const standing = () => attempts.filter(({ hearing }) => !hearing.objection);
  for (const { reading, isOpen } of readingsOf(plain, spec.training!.recipe!, model)) {
    const attempt = isOpen || !attempts.some(isConfirmed) ? await tryReading(trial, reading) : undefined;
    if (!attempt) continue;
    if (isProved(attempt)) return proofOf(attempt);
    // A reading that the script gives no cause for needs the model's word, or to be the only one left.
    if (isOpen || isConfirmed(attempt) || standing().length === 0) attempts.push(attempt);
  }
  if (attempts.some(isConfirmed)) return settle(attempts.filter(isConfirmed));
  for (const supposition of suppositionsOf(spec.training!.recipe!)) {
    const attempt = await tryReading(trial, { ...plain, ...supposition });
    // Where the inputs can be fed anyway, what we could not follow touched only the rows.
    if (attempt && (isProved(attempt) || (attempts.length > 0 && isConfirmed(attempt))))
      return proofOf(attempt);
  }
  if (attempts.length === 0) return unproved();
  if (standing().length > 0) {
    const amiss = standing().every(({ hearing }) => !hearing.objection && hearing.silence?.isAmiss);
    return (amiss ? await recover(trial, standing()[0]) : undefined) ?? settle(standing());
  }
  // A model that is trained further, or calibrated on other rows, records only part of that.
  if (spec.training!.recipe!.earlierRows)
    return { reading: attempts[0].reading, replayed: attempts[0].replayed };
  const sparse = attempts.find(({ reading }) => reading.sparse && spec.training!.recipe!.mayBeSparse);
  return (
    (await recover(trial, attempts[0])) ??
    (sparse && (await recover(trial, sparse))) ??
    stepDown(trial, attempts)
  );
}

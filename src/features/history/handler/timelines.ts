import { retrainOnOwnDecisions } from '../../../core/history/feedback';
import { periodsOf } from '../../../core/history/periods';
import { InputError } from '../../../core/errors';
import { auditEveryCriterion, type AttributeResult, type FairnessAudit } from '../../../core/fairness/audit';
import { heldChecks } from '../../../core/fairness/check';
import { seededRandom, shuffledIndices } from '../../../core/stats/random';
import { sumOf, weightedMean } from '../../../core/stats/sums';
import { requireColumn } from '../../../core/table/table';
import { THIN_GROUP } from '../../../core/fairness/contrasts';
import type { Timeline, TimelineCheck } from '../contract';
import { audit as runAudit, auditOptions } from '../../fairness/handler/audit';
import type { OpenAudit } from '../../../engine/open/audit';
import { attributesOf, populationOf } from '../../../engine/open/population';
import { candidateFeatures } from '../../../engine/open/preview-inputs';
import {
  byFileRow,
  classesToLearn,
  requireFeatures,
  splitRows,
  standInRule,
} from '../../../engine/open/stand-in';
import type { Handler } from '../../../engine/request';
import { recordOf } from './runs';
import { setBy } from '../../../core/settings';

const DEFAULT_ROUNDS = 6;
const MOST_ROUNDS = 30;
const FEWEST_IN_COHORT = 50;

/** Timelines compare whole groups, not people who are alike in a legitimate column. */
const followedCriterion = ({ settings: { criterion } }: OpenAudit) =>
  criterion === 'conditional-parity' ? undefined : criterion;

/** The attribute's verdict, with the figure of its sizeable groups unless only a thin one fails. */
function followedCheck(attribute: AttributeResult): TimelineCheck {
  const [check] = heldChecks(attribute);
  const sizes = attribute.groups.map(({ n }) => n);
  const sizeable = sizes.filter((size) => size >= THIN_GROUP).length;
  if (sizeable === sizes.length) return recordOf(check);
  const own = attribute.largest
    ?.find(({ groups }) => groups.length === sizeable)
    ?.checks.find(({ criterion }) => criterion === check.criterion);
  return own && (own.verdict === 'fail' || check.verdict !== 'fail')
    ? { ...recordOf(own), verdict: check.verdict, withoutThinGroups: true }
    : { ...recordOf(check), smallest: Math.min(...sizes) };
}

function timelineOf(names: readonly string[], audits: readonly FairnessAudit[]): Timeline {
  const singles = audits.map(({ attributes }) => attributes.filter(({ columns }) => columns.length === 1));
  return {
    steps: names.map((name, step) => ({ name, rows: sumOf(singles[step][0].groups.map(({ n }) => n)) })),
    attributes: singles[0].map(({ columns }, at) => ({
      columns,
      checks: singles.map((attributes) => followedCheck(attributes[at])),
    })),
  };
}

export const periods: Handler<'periods'> = async ({ audit }, request) => {
  if (audit.settings.date === undefined) throw new InputError(`Name the column of dates${setBy('date')}.`);
  const decided = await audit.decisions();
  const { data, population, context } = decided;
  const { period, labels, codes } = periodsOf(
    population.take(requireColumn(data.table, audit.settings.date, 'the date')),
    audit.settings.period,
    audit.settings.dateOrder,
  );
  const attributes = attributesOf(data.table, population, audit);
  const { levels } = await runAudit({ audit }, request);
  // Every period is another chance of a false alarm.
  const shared = { shown: levels.shown / labels.length, further: levels.further / labels.length };
  const options = {
    ...(await auditOptions(audit)),
    chosen: followedCriterion(audit),
    withLargest: true,
    levels: shared,
  };

  const rowsOf = labels.map((): number[] => []);
  codes.forEach((code, row) => code >= 0 && rowsOf[code].push(row));
  const audits = [];
  for (const rows of rowsOf) {
    const within = <Values extends Int8Array | Int32Array | Float64Array | undefined>(values: Values) =>
      values?.slice(0, rows.length).map((_, at) => values[rows[at]]) as Values;
    const part = {
      decided: within(decided.decided),
      truth: within(decided.truth),
      scores: within(decided.scores),
      people: within(decided.people),
      weights: within(decided.weights),
    };
    audits.push(
      await auditEveryCriterion(
        part,
        attributes.map((each) => ({ ...each, codes: within(each.codes) })),
        options,
        request.job,
      ),
    );
  }
  return { ...timelineOf(labels, audits), period, undated: codes.length - rowsOf.flat().length, context };
};

export const feedback: Handler<'feedback'> = async ({ audit, rounds = DEFAULT_ROUNDS }, request) => {
  if (!Number.isInteger(rounds) || rounds < 1 || rounds > MOST_ROUNDS)
    throw new InputError(`Give from 1 to ${MOST_ROUNDS} rounds.`);
  const data = await audit.data();
  const everyone = populationOf(data.table, undefined, audit);
  if (!(await audit.label())) throw new InputError(`The simulation needs a label${setBy('label')}.`);
  const [outcomes, decide] = [await byFileRow(audit, await classesToLearn(audit)), await standInRule(audit)];
  const { heldOut, training } = splitRows(audit, data);
  if (training.length < FEWEST_IN_COHORT * (rounds + 1))
    throw new InputError(`${training.length} training rows are too few for ${rounds} rounds.`);
  const features = candidateFeatures(audit, data);
  requireFeatures(features);
  const arrivals = shuffledIndices(seededRandom(audit.seed), training.length).map((at) => training[at]);
  const options = await auditOptions(audit);
  const loop = {
    features,
    truth: outcomes,
    arrivals,
    adverse: options.adverse,
    rounds,
    decide,
    weights: everyone.mass,
    weightsAreCounts: !everyone.weights,
  };

  const judged = populationOf(
    data.table,
    heldOut.filter((row) => outcomes[row] >= 0),
    audit,
  );
  const truth = Int8Array.from(judged.rows!, (row) => outcomes[row]);
  const attributes = attributesOf(data.table, judged, audit);
  const chosen = followedCriterion(audit);
  const [audits, accuracy]: [FairnessAudit[], number[]] = [[], []];
  for await (const model of retrainOnOwnDecisions(loop, request.stage('Retraining round by round'))) {
    const scores = await model.predict(judged.takeAll(features));
    const decided = decide(scores, judged.people);
    audits.push(
      await auditEveryCriterion({ ...judged, decided, truth, scores }, attributes, {
        ...options,
        chosen,
        withLargest: true,
      }),
    );
    accuracy.push(
      weightedMean(
        decided.map((decision, at) => Number(decision === truth[at])),
        judged.mass ?? decided.map(() => 1),
      ),
    );
  }
  return {
    ...timelineOf(
      audits.map((_, round) => `round ${round}`),
      audits,
    ),
    accuracy,
  };
};

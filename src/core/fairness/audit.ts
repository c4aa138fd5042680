import { UNWATCHED, type Job } from '../job';
import type { Check } from './check';
import { compareReadings, rateOr } from './comparison';
import {
  confusionByGroup,
  confusionByStratum,
  FN,
  FP,
  TN,
  TP,
  withClassesSwapped,
  type Confusion,
  type Decisions,
  type Strata,
} from './confusion';
import { applicableCriteria, CRITERIA } from './criteria';
import { keepGroups, type Grouping } from './groups';
import { inequalityOf, meanBenefit } from './inequality';
import { judgeGroupings, type AttributeResult, type FairnessAudit, type Judging, type Tally } from './judge';
import { isMetric, rateOf, ratesBy, shareOf } from './metrics';
import { rankScores, withScoreMeasures } from './scores';
import { compareWithinStrata } from './strata';

export type { AttributeResult, FairnessAudit, GroupResult } from './judge';

export interface AuditOptions extends Pick<Judging, 'tolerances' | 'references' | 'withLargest'> {
  /** Being predicted positive harms the person. */
  readonly adverse: boolean;
}

export interface FullAuditOptions
  extends AuditOptions, Pick<Judging, 'chosen' | 'levels' | 'like' | 'estimated'> {
  /** The levels of a column that may rightly affect the decision. */
  readonly legitimate?: Strata & { readonly name: string };

  /** It is unknown which outcome is favourable, so both are tried. */
  readonly eitherWay?: boolean;
}

/** Everything that follows from the groups' confusion matrices. */
export function tallyConfusions(
  { columns, values }: Omit<Grouping, 'codes'>,
  confusions: readonly Confusion[],
  hasLabel: boolean,
  adverse: boolean,
): Tally {
  const favourable = adverse ? confusions.map(withClassesSwapped) : confusions;
  const benefits = favourable.map(meanBenefit);
  return {
    columns,
    groups: confusions.map((confusion, group) => {
      const { people, cells } = confusion;
      return {
        values: values[group],
        n: people,
        ...ratesBy((metric) => rateOf(metric, confusion, hasLabel)),
        ...(hasLabel && {
          benefit: rateOr(benefits[group], 'the group has no weight'),
          confusion: { tn: cells[TN], fp: cells[FP], fn: cells[FN], tp: cells[TP] },
        }),
      };
    }),
    inequality: hasLabel ? inequalityOf(favourable) : undefined,
    compare: (metric, ofFavourable) => [
      compareReadings(
        isMetric(metric)
          ? (ofFavourable ? favourable : confusions).map((confusion) => shareOf(metric, confusion))
          : benefits,
      ),
    ],
  };
}

/** The groups that have someone to count, and their tally. */
function tallyPresent(decisions: Decisions, all: Grouping, adverse: boolean) {
  const confusions = confusionByGroup(decisions, all);
  const grouping = keepGroups(all, (group) => confusions[group].people > 0);
  const present = confusions.filter(({ people }) => people > 0);
  return { grouping, tally: tallyConfusions(grouping, present, decisions.truth !== undefined, adverse) };
}

/** Checks demographic parity and, given a label, equal opportunity and equalized odds. */
export function auditFairness(
  decisions: Decisions,
  attributes: readonly Grouping[],
  options: AuditOptions,
  job: Job = UNWATCHED,
): Promise<FairnessAudit> {
  const criteria = applicableCriteria('decision', { label: decisions.truth }).filter(
    (criterion) => CRITERIA[criterion].isStandard,
  );
  const tally = (grouping: Grouping) => tallyPresent(decisions, grouping, options.adverse).tally;
  return judgeGroupings(attributes, tally, { ...options, criteria }, job);
}

/** Keeps a verdict only where it holds whichever outcome is favourable. The figures are of the positive one. */
export function eitherWay<Result extends AttributeResult>(favourable: Result, adverse: Result): Result {
  const checks = favourable.checks.map((check): Check => {
    const other = adverse.checks.find(({ criterion }) => criterion === check.criterion);
    if (!other || !CRITERIA[check.criterion].ofFavourable) return check;
    const verdicts = { favourable: check.verdict, adverse: other.verdict };
    const failing = [check, other].filter(({ verdict }) => verdict === 'fail');
    return {
      ...check,
      verdicts,
      verdict: check.verdict === other.verdict ? check.verdict : 'inconclusive',
      explained: (failing.length > 0 && failing.every(({ explained }) => explained)) || undefined,
    };
  });
  return { ...favourable, checks };
}

/** Checks every criterion that the label, the scores and a legitimate column allow. */
export async function auditEveryCriterion(
  decisions: Decisions & { readonly scores?: Float64Array },
  attributes: readonly Grouping[],
  options: FullAuditOptions,
  job: Job = UNWATCHED,
): Promise<FairnessAudit> {
  const result = await auditOneWay(decisions, attributes, options, job);
  if (!options.eitherWay) return result;
  // Nothing that takes scores depends on the direction.
  const turned = { ...options, adverse: true, like: result.attributes, withLargest: false };
  const chosen = options.chosen && CRITERIA[options.chosen].ofFavourable ? options.chosen : undefined;
  const other = await auditOneWay(
    { ...decisions, scores: undefined },
    attributes,
    { ...turned, chosen },
    job,
  );
  return {
    ...result,
    attributes: result.attributes.map((each, at) => eitherWay(each, other.attributes[at])),
  };
}

async function auditOneWay(
  decisions: Decisions & { readonly scores?: Float64Array },
  attributes: readonly Grouping[],
  options: FullAuditOptions,
  job: Job,
): Promise<FairnessAudit> {
  const { truth, scores } = decisions;
  const { adverse, legitimate, chosen } = options;
  const criteria = applicableCriteria('decision', { label: truth, scores, legitimate }, chosen);
  const ranked = truth && scores && rankScores(decisions, scores);

  const compareLikeWithLike = (grouping: Grouping) => {
    const shares = confusionByStratum(decisions, grouping, legitimate!).map((strata) =>
      strata.map((each) => shareOf('selectionRate', adverse ? withClassesSwapped(each) : each)),
    );
    return [compareWithinStrata(shares, legitimate!.name)];
  };
  const tallyAll = (all: Grouping): Tally => {
    const { grouping, tally } = tallyPresent(decisions, all, adverse);
    const scored = ranked ? withScoreMeasures(tally, ranked, decisions, grouping) : tally;
    return {
      ...scored,
      compare: (metric, ofFavourable) =>
        metric === 'conditionalSelectionRate'
          ? compareLikeWithLike(grouping)
          : scored.compare(metric, ofFavourable),
    };
  };
  return judgeGroupings(attributes, tallyAll, { ...options, criteria }, job);
}

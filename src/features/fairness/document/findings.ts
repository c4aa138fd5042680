import { type Check, isAlarm, heldChecks, affectedSide, failsEitherWay } from '../../../core/fairness/check';
import { THIN_GROUP } from '../../../core/fairness/contrasts';
import { CRITERIA } from '../../../core/fairness/criteria';
import { isPartOf } from '../../../core/fairness/groups';
import type { AttributeResult } from '../../../core/fairness/judge';
import { sumOf } from '../../../core/stats/sums';
import { outcomeWords } from '../../../present/context';
import { whole, counted, listed, abridged, figure, percent } from '../../../present/format';
import { attributeName, groupName } from '../../../present/groups';
import { type Acceptable, type Acceptance, reasonAccepted } from '../../hints/document/acceptance';
import type { AuditResult } from '../contract';
import { ratesOfCheck, measureName, MEASURES } from './rates';
import { pairNames, failingNames, gapFigure } from './sentences';

/** What there is to say of one attribute, or of an intersection that adds to its parts. */
export interface GapFinding {
  readonly attribute: AttributeResult;
  /** The held check that speaks for it: a failure that is not accepted, if there is one. */
  readonly check: Check;
  /** The written reason, once accepted. */
  readonly accepted?: string;
}

/** What an acceptance of it names. */
export const acceptableOf = ({ attribute, check }: Omit<GapFinding, 'accepted'>): Acceptable => ({
  rule: 'fairness-gap',
  subject: attributeName(attribute.columns),
  criterion: check.criterion,
});

const affectedGroups = ({ attribute, check }: GapFinding) =>
  (check.affected?.groups ?? []).map((group) => attribute.groups[group]);

/** How many would fare otherwise or, where that cannot be counted, how many are in the groups that fall behind. */
export const peopleAffected = (finding: GapFinding): number =>
  finding.check.affected?.people ?? sumOf(affectedGroups(finding).map(({ n }) => n));

function urgency({ check, accepted }: GapFinding): number {
  if (!isAlarm(check)) return check.verdict === 'pass' ? 0 : 1;
  if (accepted !== undefined) return 2;
  const isThin = Math.min(check.pair!.lower.size, check.pair!.higher.size) < THIN_GROUP;
  return check.verdict !== 'fail' ? 3 : isThin ? 4 : 5;
}

/**
 * An attribute's held checks. An intersection's failure stays explained only while a part fails the same criterion,
 * or has a failure that is not accepted: accepting one criterion must not let another through unseen.
 */
export function answerableChecks(
  attribute: AttributeResult,
  { attributes }: AuditResult,
  acceptances?: readonly Acceptance[],
): Check[] {
  const parts = attributes.filter((part) => part !== attribute && isPartOf(part.columns, attribute.columns));
  const isCovered = ({ criterion }: Check) =>
    parts.some((part) =>
      heldChecks(part).some(
        (check) =>
          failsEitherWay(check) &&
          (check.criterion === criterion ||
            (!check.explained &&
              reasonAccepted(acceptances, acceptableOf({ attribute: part, check })) === undefined)),
      ),
    );
  return heldChecks(attribute).map((check) =>
    check.explained && !isCovered(check) ? { ...check, explained: undefined } : check,
  );
}

/** One for each attribute, whatever its verdict, so that silence never means "fair". Those that affect most people come first. */
export function gapFindings(result: AuditResult, acceptances?: readonly Acceptance[]): GapFinding[] {
  return result.attributes
    .flatMap((attribute): GapFinding[] => {
      const held = answerableChecks(attribute, result, acceptances);
      const [alarm] = held
        .filter(isAlarm)
        .map((check) => ({
          attribute,
          check,
          accepted: reasonAccepted(acceptances, acceptableOf({ attribute, check })),
        }))
        .sort((a, b) => urgency(b) - urgency(a));
      return alarm ? [alarm] : attribute.columns.length === 1 ? [{ attribute, check: held[0] }] : [];
    })
    .sort((a, b) => urgency(b) - urgency(a) || peopleAffected(b) - peopleAffected(a));
}

/** "sex 0.32×" is this, as a number. */
export function figureOfPair({ criterion, pair }: Check): number | undefined {
  if (!pair) return undefined;
  const { lower, higher } = pair;
  if (CRITERIA[criterion].judgedBy !== 'ratio') return higher.rate - lower.rate;
  return higher.rate === 0 ? undefined : lower.rate / higher.rate;
}

const MOST_NAMED = 2;
/** A count that rests on two estimated rates is good for two digits. */
const roughly = (count: number) => whole(Number(count.toPrecision(2)));

/** "Affects women (3,199 people): at the rate of men, about 530 more would be selected." */
export function affectedSentence(finding: GapFinding, { context }: AuditResult): string | undefined {
  const { attribute, check } = finding;
  const words = outcomeWords(context);
  if (check.verdict !== 'fail' || !check.affected || check.surprise) return undefined;
  if (words.isNeutral && !context.kind) return undefined;
  const groups = affectedGroups(finding).sort((a, b) => b.n - a.n);
  const names = groups.map(({ values }) => groupName(attribute.columns, values));
  const total = counted(sumOf(groups.map(({ n }) => n)), 'person', 'people');
  const who = `Affects ${total}: ${listed(abridged(names, MOST_NAMED))}.`;
  if (check.affected.people === undefined) return who;
  const { measure, words: own } = ratesOfCheck(attribute, check, words);
  const [lower, higher] = pairNames(attribute, check.pair!);
  const name = measureName(measure, own).replace(/^./, (first) => first.toLowerCase());
  const change =
    measure === 'accuracy'
      ? 'more would get the right decision'
      : `${measure === 'selectionRate' ? 'more' : 'fewer'} would be ${name}`;
  const other = affectedSide(check.pair!.metric) === 'lower' ? higher : lower;
  return `${who} At the rate of ${other}, about ${roughly(check.affected.people)} ${change}.`;
}

function surpriseSentence({ attribute, check }: GapFinding, { context }: AuditResult): string | undefined {
  const { columns, groups } = attribute;
  if (columns.length === 1) return undefined;
  if (!check.surprise) return `It shows only where ${listed(columns)} are taken together.`;
  const { measure, words } = ratesOfCheck(attribute, check, outcomeWords(context));
  const format = (value: number) =>
    MEASURES[measure].isNumber ? figure(value) : percent(check.pair!.metric === 'tpr' ? 1 - value : value, 1);
  const { group, rate, expected } = check.surprise;
  return `${measureName(measure, words)}: ${format(rate)} for the ${counted(groups[group].n, 'person', 'people')} in ${groupName(columns, groups[group].values)}, where the separate gaps would give ${format(expected)}.`;
}

/** Why a gap that raises no alarm passes, or cannot be settled. */
function certaintySentence({ attribute: { columns, groups }, check }: GapFinding): string | undefined {
  const { verdict, tolerance, ratioInterval, differenceInterval } = check;
  if (isAlarm(check) || !tolerance) return undefined;
  const thin = groups.filter(({ n }) => n < THIN_GROUP).sort((a, b) => b.n - a.n);
  const names = thin.map(({ values, n }) => groupName(columns, values, n));
  if (verdict !== 'pass' && thin.length > 0)
    return `Too few people to settle it for ${listed(abridged(names, MOST_NAMED))}.`;
  if (check.reason) return `It is not settled, since ${check.reason}.`;
  const [worst, limit] =
    'ratio' in tolerance
      ? [ratioInterval?.low, tolerance.ratio]
      : [differenceInterval?.high, tolerance.difference];
  if (worst === undefined) return undefined;
  const [reach, bound] = [worst, limit].map((each) => gapFigure(check, each));
  return verdict === 'pass'
    ? `Allowing for chance, the widest gap is no worse than ${reach}. The limit is ${bound}.`
    : `Allowing for chance, the widest gap could be ${reach}, and the limit is ${bound}. It takes more rows to tell.`;
}

/** The other criteria that fail, apart by whether the model is held to them. */
function otherCriteriaSentence({ attribute, check }: GapFinding): string | undefined {
  const others = attribute.checks.filter((other) => other.criterion !== check.criterion && !other.explained);
  const held = heldChecks(attribute);
  const alsoHeld = failingNames(others.filter((other) => held.includes(other)));
  if (alsoHeld.length > 0) return `Also fails ${listed(alsoHeld)}.`;
  const unheld = failingNames(others);
  if (unheld.length === 0 || isAlarm(check)) return undefined;
  return `There is a gap in ${listed(abridged(unheld, MOST_NAMED))}, to which the model is not held.`;
}

/** All that a finding says after its first sentence. */
export const findingDetail = (finding: GapFinding, result: AuditResult): string =>
  [
    affectedSentence(finding, result),
    surpriseSentence(finding, result),
    certaintySentence(finding),
    otherCriteriaSentence(finding),
  ]
    .filter(Boolean)
    .join(' ');

/** The groups of a finding that there is room for: its pair, those affected, and then the largest, in their own order. */
export function tellingGroups({ attribute: { groups }, check }: GapFinding, most: number): number[] {
  const bySize = (some: readonly number[]) => some.toSorted((a, b) => groups[b].n - groups[a].n);
  const pair = check.pair ? [check.pair.lower.group, check.pair.higher.group] : [];
  const ranked = new Set([...pair, ...bySize(check.affected?.groups ?? []), ...bySize([...groups.keys()])]);
  // Leaving out one group would save nothing.
  return [...ranked].slice(0, groups.length > most + 1 ? most : undefined).sort((a, b) => a - b);
}

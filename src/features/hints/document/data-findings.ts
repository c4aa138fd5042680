import { groupName } from '../../../present/groups';
import { percent, counted, listed, capitalized, abridged } from '../../../present/format';
import { missingDecisions } from '../../../present/basis';
import type { Finding, Rule } from './finding';
import { heldChecks } from '../../../core/fairness/check';
import { sameColumns } from '../../../core/fairness/groups';
import type { DataProfile } from '../../../core/proxies/profile';
import { pairNames } from '../../fairness/document/sentences';
import type { Fit } from '../../../script/analysis';

/** "the labels favour 11% of women and 31% of men", where that gap fails. */
function labelGapPhrase(profile: DataProfile, column: string): string | undefined {
  const found = profile.baseRates.find((each) => sameColumns(each.columns, [column]));
  if (found?.checks[0].verdict !== 'fail') return undefined;
  const pair = found.checks[0].pair!;
  const [lower, higher] = pairNames(found, pair);
  return `the labels favour ${percent(pair.lower.rate)} of ${lower} and ${percent(pair.higher.rate)} of ${higher}`;
}

const MOST_NAMED = 2;

function thinGroupsPhrase({ thinGroups }: DataProfile, column: string): string | undefined {
  const thin = thinGroups.filter((group) => group.column === column);
  const named = thin.slice(0, MOST_NAMED).map(({ value, n }) => `${groupName([column], [value])} (${n})`);
  const rest = thin.length > MOST_NAMED ? [counted(thin.length - MOST_NAMED, 'more group')] : [];
  return thin.length > 0 ? `too few people in ${listed([...named, ...rest])}` : undefined;
}

/** What the data alone says of an attribute, for the detail of its failing gap. */
export const dataSentences = (profile: DataProfile, column: string): string[] =>
  [labelGapPhrase(profile, column), thinGroupsPhrase(profile, column)].flatMap((phrase) =>
    phrase ? `${capitalized(phrase)}.` : [],
  );

const profiledColumns = ({ baseRates, thinGroups }: DataProfile) => [
  ...new Set([...baseRates.flatMap(({ columns }) => columns), ...thinGroups.map(({ column }) => column)]),
];

/** A rule about each attribute's data. It is silent where the model's gap fails, since that finding says it too. */
const ofAttributes =
  (phraseOf: typeof labelGapPhrase, about: Pick<Finding, 'rule' | 'detail' | 'rank'>): Rule =>
  ({ fit, profile, audit }) =>
    (profile ? profiledColumns(profile) : []).flatMap((column): Finding[] => {
      const phrase = profile && phraseOf(profile, column);
      const own = audit?.attributes.find((each) => sameColumns(each.columns, [column]));
      if (!phrase || (own && heldChecks(own).some(({ verdict }) => verdict === 'fail'))) return [];
      const place = { view: 'data-bias', attribute: [column] };
      return [
        {
          ...about,
          subject: column,
          severity: 'information',
          title: `${column}: ${phrase}`,
          span: fit.span,
          place,
        },
      ];
    });

export const baseRateGap = ofAttributes(labelGapPhrase, {
  rule: 'base-rate-gap',
  detail:
    'A model that learns these labels well will repeat the gap. Ask whether they record merit or past decisions.',
  rank: 45,
});

export const thinGroup = ofAttributes(thinGroupsPhrase, {
  rule: 'thin-group',
  detail: 'The model learns little about so small a group, and an audit can say little about it.',
  rank: 58,
});

export const missingDecisionsRule: Rule = ({ fit, audit }) =>
  (audit ? missingDecisions(audit) : []).map(({ column, isFailure, sentence }): Finding => ({
    rule: 'missing-decisions',
    subject: column,
    severity: isFailure ? 'warning' : 'information',
    title: sentence,
    detail: 'These people are in no rate, so the gaps that are shown may not be the real ones.',
    span: fit.span,
    place: { view: 'overview' },
    rank: isFailure ? 9 : 40,
  }));

const MOST_ASSUMED_NAMED = 3;

function doubtTitle({ features, assumed = [] }: Fit): string {
  if (!features) return "Can't tell which columns reach this model";
  if (assumed.length === 0) return 'More columns may reach this model';
  const names = assumed.map(({ column }) => column);
  return `Assumed to reach this model, perhaps with more (${abridged(names, MOST_ASSUMED_NAMED).join(', ')})`;
}

export const unknownColumns: Rule = ({ fit, plan }) =>
  (fit.features ? fit.unknown === undefined : plan?.audit.model)
    ? []
    : [
        {
          rule: 'unknown-columns',
          subject: fit.estimator ?? 'fit',
          severity: 'note',
          title: `${doubtTitle(fit)}${fit.unknown ? `: ${fit.unknown}` : ''}`,
          detail: 'Say which data and columns it learns from, and it will be checked like any other.',
          span: fit.span,
          rank: fit.features ? 16 : 0,
        },
      ];

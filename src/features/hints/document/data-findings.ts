import { groupName } from '../../../present/groups';
import { percent, counted, listed } from '../../../present/format';
import { missingDecisions } from '../../../present/basis';
import type { Finding, Rule } from './finding';

export const baseRateGap: Rule = ({ fit, profile }) =>
  (profile?.baseRates ?? []).flatMap(({ columns, groups, checks: [{ verdict, pair }] }): Finding[] => {
    if (columns.length > 1 || verdict !== 'fail' || !pair) return [];
    const [lower, higher] = [pair.lower, pair.higher].map(
      ({ group, rate }) => `${percent(rate)} of ${groupName(columns, groups[group].values)}`,
    );
    return [
      {
        rule: 'base-rate-gap',
        subject: columns[0],
        severity: 'information',
        title: `${columns[0]}: the labels favour ${lower} and ${higher}`,
        detail:
          'A model that learns these labels well will repeat the gap. Ask whether they record merit or past decisions.',
        span: fit.span,
        place: { view: 'fairness', attribute: columns },
        rank: 45,
      },
    ];
  });

const MOST_NAMED = 2;

export const thinGroup: Rule = ({ fit, profile }) =>
  [...new Set(profile?.thinGroups.map(({ column }) => column))].map((column): Finding => {
    const thin = profile!.thinGroups.filter((group) => group.column === column);
    const named = thin.slice(0, MOST_NAMED).map(({ value, n }) => `${groupName([column], [value])} (${n})`);
    const rest = thin.length > MOST_NAMED ? [counted(thin.length - MOST_NAMED, 'more group')] : [];
    return {
      rule: 'thin-group',
      subject: column,
      severity: 'information',
      title: `${column}: too few people in ${listed([...named, ...rest])}`,
      detail: 'The model learns little about so small a group, and an audit can say little about it.',
      span: fit.span,
      place: { view: 'fairness', attribute: [column] },
      rank: 58,
    };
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

export const unknownColumns: Rule = ({ fit, plan }) =>
  fit.features !== null || plan?.audit.features || plan?.audit.model
    ? []
    : [
        {
          rule: 'unknown-columns',
          subject: fit.estimator ?? 'fit',
          severity: 'note',
          title: `Can't tell which columns reach this model${fit.unknown ? `: ${fit.unknown}` : ''}`,
          detail: 'Say which data and columns it learns from, and it will be checked like any other.',
          span: fit.span,
          rank: 0,
        },
      ];

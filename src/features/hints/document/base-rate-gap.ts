import { percent } from '../../../present/format';
import { groupName } from '../../../present/groups';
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

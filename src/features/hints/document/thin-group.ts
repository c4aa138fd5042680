import { counted, listed } from '../../../present/format';
import { groupName } from '../../../present/groups';
import type { Finding, Rule } from './finding';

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

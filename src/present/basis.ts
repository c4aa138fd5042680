import { heldChecks } from '../core/fairness/check';
import type { LeftOut } from '../core/fairness/left-out';
import type { Fact, FactName } from '../protocol/basis';
import type { AuditResult } from '../features/fairness/contract';
import { abridged, listed, percent, whole } from './format';
import { groupName } from './groups';

export const FACT_NAMES: Record<FactName, string> = {
  model: 'Model',
  preparation: 'Inputs',
  rows: 'Rows',
  rule: 'Rule',
  label: 'Label',
  favourable: 'Favourable outcome',
  protected: 'Protected',
};

export const factLine = ({ fact, text, standing }: Fact): string =>
  `${FACT_NAMES[fact]}: ${text} (${standing})`;

/** An unknown direction is worth a question only where some verdict hangs on it. */
export function openFacts({ basis, attributes }: Pick<AuditResult, 'basis' | 'attributes'>): Fact[] {
  const hangs = attributes.some((attribute) =>
    heldChecks(attribute).some(({ verdicts }) => verdicts && verdicts.favourable !== verdicts.adverse),
  );
  return basis.filter(({ fact, question }) => question && (fact !== 'favourable' || hangs));
}

const MOST_GROUPS_NAMED = 4;

/** "gender: 45 of 499 women (9%) and 17 of 1,001 men (2%)" */
function leftOutPhrase({ column, groups }: LeftOut): string {
  const named = groups
    .filter(({ of }) => of > 0)
    .sort((a, b) => b.missing - a.missing)
    .map(
      ({ value, missing, of }) =>
        `${groupName([column], [value])} ${whole(missing)} of ${whole(of)} (${percent(missing / of)})`,
    );
  return `${column}: ${listed(abridged(named, MOST_GROUPS_NAMED))}`;
}

const LEFT_OUT: Record<keyof AuditResult['leftOut'], string> = {
  undecided: 'Left out for want of a score or decision',
  unlabelled: 'Without a label, so left out of error rates',
  filtered: "Removed by the script's filters",
};

export function leftOutLines({ leftOut, basis }: Pick<AuditResult, 'leftOut' | 'basis'>): string[] {
  const isWatched = basis.some(({ standing }) => standing === 'observed');
  const causes = { ...LEFT_OUT, ...(isWatched && { filtered: 'Neither trained on nor audited' }) };
  return (Object.keys(LEFT_OUT) as (keyof typeof LEFT_OUT)[]).flatMap((cause) =>
    leftOut[cause].map((each) => `${causes[cause]}, by ${leftOutPhrase(each)}.`),
  );
}

/** Attributes whose groups go without a score or decision at different rates. */
export const missingDecisions = ({ leftOut }: Pick<AuditResult, 'leftOut'>) =>
  leftOut.undecided.flatMap(({ column, groups, gap }) => {
    if (!gap) return [];
    const [more, less] = [groups[gap.more], groups[gap.less]].map(
      ({ value, missing, of }) =>
        `${percent(missing / of)} of ${groupName([column], [value])} (${whole(missing)} of ${whole(of)})`,
    );
    return {
      column,
      isFailure: gap.isBeyondTolerance,
      sentence: `${column}: no score or decision for ${more}, against ${less}`,
    };
  });

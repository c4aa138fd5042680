import type { AttributeResult } from '../../../src/core/fairness/audit';
import type { Check } from '../../../src/core/fairness/check';
import type { GroupMeasure } from '../../../src/core/fairness/criteria';
import type { Verdict } from '../../../src/core/fairness/gap';
import {
  CRITERION_MEANINGS,
  criterionName,
  gapPhrase,
} from '../../../src/features/fairness/document/sentences';
import { capitalized, figure, whole } from '../../../src/present/format';
import { attributeName } from '../../../src/present/groups';
import { MEASURES, measureText, ratesTable } from '../../../src/features/fairness/document/rates';
import { percentTick } from '../../charts/axes';
import { bars } from '../../charts/bars';
import { chart } from '../../charts/chart';
import { chooser } from '../../ui/chooser';
import { aside, h, list, type Child } from '../../ui/dom';
import { foldedTable, verdictBadge } from '../../ui/table';
import { chosenAttribute, type ViewContext } from '../view';

const MOST_BARS = 60;

/** The largest groups, in their own order. */
export function largest<Group extends { n: number }>(groups: readonly Group[], most = MOST_BARS): Group[] {
  const kept = new Set(groups.toSorted((a, b) => b.n - a.n).slice(0, most));
  return groups.filter((group) => kept.has(group));
}

export const thinnedNote = (shown: readonly unknown[], all: readonly unknown[]): Child =>
  shown.length < all.length &&
  aside(`The chart shows the ${shown.length} largest groups; the table has all ${all.length}.`);

export function ratesChart(attribute: AttributeResult, measure: GroupMeasure): Child {
  const { title, isNumber } = MEASURES[measure];
  const rows = largest(attribute.groups).map(({ values, n, [measure]: found }) => {
    const rate = found!;
    return {
      name: values.join(', '),
      ...rate,
      text: `${rate.value === null ? rate.reason : measureText(measure, rate)}, ${whole(n)} people`,
    };
  });
  return [
    chart(bars(`${title}, with 95% interval`, rows, isNumber ? figure : percentTick)),
    thinnedNote(rows, attribute.groups),
    foldedTable(ratesTable(attribute, [measure])),
  ];
}

interface VerdictLine {
  readonly verdict: Verdict;
  readonly name: string;
  readonly sentence: string;
  readonly meaning?: string;
}

export const verdictList = (lines: readonly VerdictLine[]): HTMLElement =>
  list(
    'ul',
    lines.map(({ verdict, name, sentence, meaning }) => [
      verdictBadge(verdict),
      ' ',
      h('strong', { title: meaning }, `${name}. `),
      sentence,
    ]),
    'checks',
  );

export const checkList = (
  attribute: AttributeResult,
  checks: readonly Check[],
  adverse: boolean | undefined,
  legitimate?: string,
): HTMLElement =>
  verdictList(
    checks.map((check) => ({
      verdict: check.verdict,
      name: `${capitalized(criterionName(check.criterion))}${check.role === 'chosen' ? ', your criterion' : ''}`,
      sentence: `${capitalized(gapPhrase(attribute, check, adverse, { legitimate }))}.`,
      meaning: CRITERION_MEANINGS[check.criterion],
    })),
  );

/** A dropdown of attributes that starts at the place's, and remembers the choice. */
export const attributeChooser = <Attribute extends { readonly columns: readonly string[] }>(
  { place, remember }: ViewContext,
  attributes: readonly Attribute[],
  render: (attribute: Attribute, at: number) => Child,
): Child =>
  chooser(
    'Attribute',
    attributes.map(({ columns }) => attributeName(columns)),
    chosenAttribute(place, attributes),
    (at) => {
      remember({ attribute: attributes[at].columns });
      return render(attributes[at], at);
    },
  );

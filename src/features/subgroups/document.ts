import type { Measure } from '../../core/subgroups/measures';
import type { Slice, SliceSearch } from '../../core/subgroups/slices';
import { capitalized, counted, percent, whole } from '../../present/format';
import { rateText } from '../fairness/document/rates';
import { inText, lead, numberedList, onPage, type TextTable } from '../../present/document';
import { barChart, percentTick } from '../../present/charts';
import { conditionText } from '../../present/conditions';

export const MEASURE_TITLES: Record<Measure, string> = {
  error: 'error rate',
  selection: 'rate of unfavourable decisions',
  fpr: 'false positive rate',
  fnr: 'false negative rate',
};

export const sliceName = ({ conditions }: Slice): string =>
  conditions.map((each) => conditionText(each)).join(' and ');

function subgroupsSentence({ measure, overall, slices, proposed, confirming }: SliceSearch): string {
  const title = MEASURE_TITLES[measure];
  if (overall === null) return `The ${title} is undefined: nobody has the label that it is measured on.`;
  if (slices.length === 0) {
    const tried =
      proposed > 0
        ? ` The search proposed ${whole(proposed)}, which ${counted(confirming, 'other person', 'other people')} did not bear out.`
        : '';
    return `No subgroup is confirmed to have a higher ${title} than the ${percent(overall, 1)} overall.${tried} A small one could be missed.`;
  }
  const [first] = slices;
  const more =
    slices.length > 1
      ? ` ${counted(slices.length - 1, 'more subgroup is', 'more subgroups are')} confirmed.`
      : '';
  return `Where ${sliceName(first)}, the ${title} is ${percent(first.rate.value)}, against ${percent(first.rest.value)} for everyone else.${more}`;
}

const subgroupsTable = ({ measure, slices }: SliceSearch): TextTable => ({
  head: ['Subgroup', 'People', capitalized(MEASURE_TITLES[measure]), 'Everyone else', 'Corrected p'],
  rows: slices.map((slice) => [
    sliceName(slice),
    whole(slice.n),
    rateText(slice.rate),
    percent(slice.rest.value, 1),
    slice.p < 0.001 ? '< 0.001' : slice.p.toFixed(3),
  ]),
});

export const halvesSentence = ({ searched, confirming }: SliceSearch): string =>
  `Subgroups were sought among ${counted(searched, 'person', 'people')}, and their rates measured on the other ${whole(confirming)}.`;

export function searchDocument(search: SliceSearch) {
  const { measure, slices, overall } = search;
  if (slices.length === 0) return lead(subgroupsSentence(search));
  // Conditions are too long for an axis or a table's first column, so both go by number.
  const numbered = (at: number) => `Subgroup ${at + 1}`;
  const rows = [
    ...slices.map((slice, at) => ({
      name: numbered(at),
      ...slice.rate,
      tone: 'warm' as const,
      text: `${sliceName(slice)}: ${rateText(slice.rate)}`,
    })),
    { name: 'Everyone', value: overall, tone: 'muted' as const, text: percent(overall!, 1) },
  ];
  const figures = subgroupsTable(search);
  return [
    lead(subgroupsSentence(search)),
    barChart(`${capitalized(MEASURE_TITLES[measure])}, with 95% interval`, rows, percentTick),
    onPage(numberedList(slices.map(sliceName)), {
      ...figures,
      rows: figures.rows.map(([, ...cells], at) => [numbered(at), ...cells]),
    }),
    inText(figures),
  ];
}

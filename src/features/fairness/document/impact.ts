import type { Category, ImpactTable } from '../../../core/fairness/impact';
import type { ImpactResult } from '../contract';
import { counted, figure, percent, ratio, whole } from '../../../present/format';
import { attributeName, byAttribute, groupName } from '../../../present/groups';
import {
  aside,
  inText,
  onPage,
  pageNotes,
  section,
  type Document,
  type TextTable,
} from '../../../present/document';
import { largest, type Bar, barChart, thinnedNote } from '../../../present/charts';
import { contextSentence } from '../../../present/context';

const IMPACT_CAVEAT =
  'These are the figures that the four-fifths rule (29 CFR 1607.4(D)) and the rules for NYC Local Law 144 (6 RCNY § 5-301) describe. They are not a finding of compliance. Each test stands alone, uncorrected for the others.';

const FOUR_FIFTHS = 0.8 - 1e-12;

const isUnderFourFifths = ({ impactRatio }: Category): boolean =>
  impactRatio !== null && impactRatio < FOUR_FIFTHS;

/** The kinds of rate that a result has, each with a table for every attribute. */
function impactSections({ selection, scoring, median, context }: ImpactResult) {
  const side = context.adverse ? 'below' : 'above';
  return [
    {
      title: context.adverse ? 'Rate of being cleared' : 'Selection rate',
      counted: context.adverse ? 'Cleared' : 'Selected',
      tables: selection,
    },
    {
      title: `Scoring rate (${side} the median, ${figure(median ?? 0)})`,
      counted: `Scored ${side}`,
      tables: scoring,
    },
  ].filter(({ tables }) => tables.length > 0);
}

const pText = (p: number) => (p < 0.001 ? '< 0.001' : p.toFixed(3));
const zText = (z: number) => z.toFixed(2).replace('-', '−');

function impactSentence({ columns, categories, highest, unknown }: ImpactTable): string {
  const left = `Unknown category, and so left out: ${counted(unknown, 'person', 'people')}.`;
  const compared = categories.filter(({ z }) => z !== undefined);
  if (compared.length === 0) return `${attributeName(columns)}: there are no two rates to compare. ${left}`;
  const name = ({ values }: Category) => groupName(columns, values);
  const [lowest] = compared.toSorted((a, b) => a.rate - b.rate);
  const top = categories[highest!];
  const under = compared.filter(isUnderFourFifths).length;
  const rule =
    under === 0
      ? 'No category is'
      : `${whole(under)} of ${whole(categories.length)} categories ${under === 1 ? 'is' : 'are'}`;
  return [
    `${attributeName(columns)}: the lowest impact ratio is ${ratio(lowest.impactRatio!)}, for ${name(lowest)} against ${name(top)}.`,
    `${rule} under four-fifths.`,
    ...(top.small
      ? [`The highest category is under 2% of the people, so every ratio rests on only ${whole(top.n)}.`]
      : []),
    left,
  ].join(' ');
}

function impactRows({ columns, categories }: ImpactTable, favoured: string): TextTable {
  return {
    head: [attributeName(columns), 'People', favoured, 'Rate', 'Impact ratio', 'Z', "Fisher's p", 'Notes'],
    rows: categories.map((category) => [
      category.values.join(', '),
      whole(category.n),
      whole(category.favoured),
      percent(category.rate, 1),
      category.impactRatio === null ? '' : ratio(category.impactRatio),
      category.z === undefined ? '' : zText(category.z),
      category.fisherP === undefined ? '' : pText(category.fisherP),
      category.reason ??
        [isUnderFourFifths(category) && 'under four-fifths', category.small && 'under 2%']
          .filter(Boolean)
          .join(', '),
    ]),
  };
}

function ratios(title: string, found: ImpactTable, counted: string) {
  const rows = largest(found.categories).map((category): Bar => ({
    name: category.values.join(', '),
    value: category.impactRatio,
    tone: category.small ? 'muted' : isUnderFourFifths(category) ? 'warm' : 'cool',
    text: `${category.reason ?? ratio(category.impactRatio!)}, ${whole(category.n)} people`,
  }));
  return [
    onPage(impactSentence(found)),
    inText(`${title} by ${impactSentence(found)}`),
    barChart('Impact ratio', rows, ratio),
    rows.some(({ tone }) => tone !== 'cool') &&
      onPage(aside('Orange is under four-fifths, and grey is under 2% of the people.')),
    thinnedNote(rows, found.categories),
    impactRows(found, counted),
  ];
}

export function impactDocument(result: ImpactResult): Document {
  const sections = impactSections(result);
  return [
    byAttribute(sections[0].tables, (_, at) =>
      sections.map(({ title, counted, tables }) => section(title, ratios(title, tables[at], counted))),
    ),
    aside(contextSentence(result.context, whole(result.rows))),
    pageNotes(result.context.notes),
    aside(IMPACT_CAVEAT),
  ];
}

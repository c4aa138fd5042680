import type { ImpactTable } from '../../../src/core/fairness/impact';
import { contextSentence } from '../../../src/present/context';
import { ratio, whole } from '../../../src/present/format';
import {
  IMPACT_CAVEAT,
  impactRows,
  impactSections,
  impactSentence,
  isUnderFourFifths,
} from '../../../src/features/fairness/document/impact';
import { bars, type Bar } from '../../charts/bars';
import { chart } from '../../charts/chart';
import { dropdown } from '../../ui/controls';
import { aside, h, section, toolbar } from '../../ui/dom';
import { slot } from '../../ui/loading';
import { table } from '../../ui/table';
import type { View } from '../view';
import { attributeChooser, largest, thinnedNote } from './parts';

function ratios(found: ImpactTable, counted: string) {
  const rows = largest(found.categories).map((category): Bar => ({
    name: category.values.join(', '),
    value: category.impactRatio,
    tone: category.small ? 'muted' : isUnderFourFifths(category) ? 'warm' : 'cool',
    text: `${category.reason ?? ratio(category.impactRatio!)}, ${whole(category.n)} people`,
  }));
  return [
    h('p', {}, impactSentence(found)),
    chart(bars('Impact ratio', rows, ratio)),
    rows.some(({ tone }) => tone !== 'cool') &&
      aside('Orange is under four-fifths, and grey is under 2% of the people.'),
    thinnedNote(rows, found.categories),
    table(impactRows(found, counted)),
  ];
}

export const impact: View = (view) => {
  const { element, fill } = slot(view.life);
  let { place } = view;
  const show = (excludeSmall: boolean) =>
    fill(async (task) => {
      const result = await view.call('impact', { excludeSmall }, task);
      const sections = impactSections(result);
      return [
        attributeChooser({ ...view, place }, sections[0].tables, ({ columns }, at) => {
          place = { ...place, attribute: columns };
          return sections.map(({ title, counted, tables }) => section(title, ratios(tables[at], counted)));
        }),
        [contextSentence(result.context, whole(result.rows)), ...result.context.notes, IMPACT_CAVEAT].map(
          aside,
        ),
      ];
    });
  show(false);
  const choices = ['Marked, and compared', 'Left out of the ratios'];
  return [toolbar(dropdown('Categories under 2%', choices, 0, (at) => show(at === 1))), element];
};

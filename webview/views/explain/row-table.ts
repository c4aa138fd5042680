import { cellText, figure, whole } from '../../../src/present/format';
import type { RowFilter } from '../../../src/protocol/explain';
import { button, dropdown, link } from '../../ui/controls';
import { h, toolbar } from '../../ui/dom';
import { slot } from '../../ui/loading';
import { table } from '../../ui/table';
import type { ViewContext } from '../view';

const PAGE_ROWS = 10;

/** The audited rows, a page at a time, to choose one from. */
export function rowTable({ call, life }: ViewContext, onRow: (row: number) => void): HTMLElement {
  const page = slot(life);
  const position = h('span', { class: 'aside' });
  let filter: RowFilter = {};
  let offset = 0;
  let total = 0;

  const show = (from: number) =>
    page.fill(async (task) => {
      const listing = await call('listRows', { offset: from, limit: PAGE_ROWS, filter }, task);
      [offset, total] = [from, listing.total];
      position.textContent =
        total === 0
          ? 'No rows match.'
          : `${whole(from + 1)}–${whole(from + listing.rows.length)} of ${whole(total)}`;
      return table({
        head: ['Row', 'Score', 'Decision', ...listing.columns],
        rows: listing.rows.map(({ row, score, positive, cells }) => [
          link(`Explain row ${row}`, () => onRow(row)),
          score === null ? '' : figure(score),
          positive ? 'positive' : 'negative',
          ...cells.map(cellText),
        ]),
      });
    });
  const narrow = (changes: RowFilter) => {
    filter = { ...filter, ...changes };
    show(0);
  };

  const filters = toolbar(
    dropdown('Decision', ['Any', 'Positive', 'Negative'], 0, (at) =>
      narrow({ positive: [undefined, true, false][at] }),
    ),
  );
  call('audit', {}, { signal: life }).then(
    ({ attributes }) => {
      const singles = attributes.filter(({ columns }) => columns.length === 1);
      const groups = singles.flatMap(({ columns: [column], groups }) =>
        groups.map(({ values: [value] }) => ({ column, value })),
      );
      filters.append(
        dropdown(
          'Group',
          ['Everyone', ...groups.map(({ column, value }) => `${column}: ${value}`)],
          0,
          (at) => narrow({ group: groups[at - 1] }),
        ),
      );
    },
    // Rows can be explained without an audit, and the other views say why there is none.
    () => undefined,
  );
  show(0);
  const paging = toolbar(
    button('Previous', () => offset > 0 && show(offset - PAGE_ROWS)),
    button('Next', () => offset + PAGE_ROWS < total && show(offset + PAGE_ROWS)),
    position,
  );
  return h('div', {}, filters, page.element, paging);
}

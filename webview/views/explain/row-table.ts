import { cellText, figure, whole } from '../../../src/present/format';
import type { RowFilter, RowPage } from '../../../src/features/explain/contract/attributions';
import { button, dropdown, link } from '../../ui/controls';
import { h, setContent, toolbar } from '../../ui/dom';
import { slot } from '../../ui/loading';
import { table } from '../../ui/table';
import type { ViewContext } from '../view';

const PAGE_ROWS = 10;

/** More never fit. */
const MOST_FITTED = 16;

function pageTable(
  { columns, rows, decisions }: RowPage,
  onRow: (row: number) => void,
  most: number,
): HTMLElement {
  const hasClasses = rows.some(({ likeliest }) => likeliest !== undefined);
  return table({
    head: [
      'Row',
      'Score',
      ...(decisions ? ['Decision'] : hasClasses ? ['Likeliest'] : []),
      ...columns.slice(0, most),
    ],
    rows: rows.map(({ row, score, positive, likeliest, cells }) => [
      link(`Explain row ${row}`, () => onRow(row)),
      figure(score),
      ...(decisions ? [decisions[Number(positive)]] : hasClasses ? [likeliest] : []),
      ...cells.slice(0, most).map(cellText),
    ]),
  });
}

/** As many of a table's `count` columns as there is room for, with the rest a click away. */
function fitted(count: number, draw: (most: number) => HTMLElement, onAll: () => void): HTMLElement {
  const element = h('div');
  let width = 0;
  const fit = () => {
    if (element.clientWidth === width) return;
    width = element.clientWidth;
    for (let most = Math.min(count, MOST_FITTED); most >= 0; most--) {
      const drawn = draw(most);
      setContent(element, drawn, most < count && link(`Show all ${count} columns`, onAll));
      if (drawn.scrollWidth <= drawn.clientWidth) return;
    }
  };
  // Drawing within the observer's own turn would resize what it watches.
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(element);
  element.append(draw(0));
  return element;
}

/** The audited rows, a page at a time, to choose one from. */
export function rowTable({ call, life }: ViewContext, onRow: (row: number) => void): HTMLElement {
  const page = slot(life);
  const position = h('span', { class: 'aside' });
  const filters = toolbar();
  let filter: RowFilter = {};
  let offset = 0;
  let total = 0;
  let hasAllColumns = false;
  const showAllColumns = () => {
    hasAllColumns = true;
    show(offset);
  };

  const show = (from: number) =>
    page.fill(async (task) => {
      const listing = await call('listRows', { offset: from, limit: PAGE_ROWS, filter }, task);
      [offset, total] = [from, listing.total];
      position.textContent =
        total === 0
          ? 'No rows match.'
          : `${whole(from + 1)}–${whole(from + listing.rows.length)} of ${whole(total)}`;
      if (!filters.hasChildNodes()) offerFilters(listing);
      const draw = (most: number) => pageTable(listing, onRow, most);
      return hasAllColumns ? draw(Infinity) : fitted(listing.columns.length, draw, showAllColumns);
    });
  const narrow = (changes: RowFilter) => {
    filter = { ...filter, ...changes };
    show(0);
  };

  const offerFilters = ({ decisions, groups }: RowPage) => {
    const decision = (at: number) => narrow({ positive: [undefined, false, true][at] });
    if (decisions) filters.append(dropdown('Decision', ['Any', ...decisions], 0, decision));
    if (groups.length === 0) return;
    const choices = ['Everyone', ...groups.map(({ column, value }) => `${column}: ${value}`)];
    filters.append(dropdown('Group', choices, 0, (at) => narrow({ group: groups[at - 1] })));
  };

  show(0);
  const paging = toolbar(
    button('Previous', () => offset > 0 && show(offset - PAGE_ROWS)),
    button('Next', () => offset + PAGE_ROWS < total && show(offset + PAGE_ROWS)),
    position,
  );
  return h('div', { class: 'rows' }, filters, page.element, paging);
}

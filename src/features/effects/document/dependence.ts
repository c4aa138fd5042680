import type { Dependence } from '../contract';
import { SCALE_NAMES } from '../../explain/document/attributions';
import { cellText, signed } from '../../../present/format';
import { aside, folded, lead, type TextTable } from '../../../present/document';
import { changeText, dustless, notCauses, rowsText, scoreName } from './scores';
import { type Plotted, MOST_SERIES, scoreAxis, curvesChart } from './plots';

function dependenceSentence(dependence: Dependence): string {
  const { feature, values, partner } = dependence;
  const sorted = values.toSorted((a, b) => a - b);
  const [least, most] = [sorted[0], sorted.at(-1)!].map((value) => changeText(dependence, value));
  const interaction = partner ? `It interacts most with ${partner.feature}.` : 'No interaction stands out.';
  return `From row to row, ${feature} moves the ${scoreName(dependence)} by ${least} to ${most}. ${interaction}`;
}

const dependenceMethodSentence = (dependence: Dependence): string =>
  `${dependence.exact ? 'Exact' : 'Estimated'} SHAP values for ${rowsText(dependence)}. ${notCauses(dependence)}`;

const MOST_TABLED_ROWS = 40;

/** Rows at even steps through the column's values. */
function dependenceTable({ feature, scale, rows, grid, values, partner }: Dependence): TextTable {
  const order = rows
    .map((_, at) => at)
    .sort((a, b) => (grid[a] === grid[b] ? 0 : (grid[a] ?? Infinity) < (grid[b] ?? Infinity) ? -1 : 1));
  const step = Math.ceil(rows.length / MOST_TABLED_ROWS);
  return {
    head: ['Row', feature, `SHAP value (${SCALE_NAMES[scale]})`, ...(partner ? [partner.feature] : [])],
    rows: order
      .filter((_, nth) => nth % step === 0)
      .map((at) => [
        String(rows[at]),
        cellText(grid[at]),
        signed(dustless(values[at])),
        ...(partner ? [partner.groups[partner.groupOfRow[at]]] : []),
      ]),
  };
}

/** A colour for each group of the partner. Where colours run out, the smaller groups share the last. */
function clouds({ feature, grid, values, partner }: Dependence): Plotted[] {
  if (!partner) return [{ name: feature, grid, values, style: 'dots' }];
  const all = partner.groups.map((group, code) => ({
    name: `${partner.feature}: ${group}`,
    rows: [...grid.keys()].filter((row) => partner.groupOfRow[row] === code),
  }));
  const small =
    all.length > MOST_SERIES
      ? all.toSorted((a, b) => b.rows.length - a.rows.length).slice(MOST_SERIES - 1)
      : [];
  return [
    ...all.filter((group) => !small.includes(group)),
    { name: 'others', rows: small.flatMap(({ rows }) => rows) },
  ]
    .filter(({ rows }) => rows.length > 0)
    .map(({ name, rows }) => ({
      name,
      grid: rows.map((row) => grid[row]),
      values: rows.map((row) => values[row]),
      style: 'dots',
    }));
}

export function dependenceDocument(dependence: Dependence) {
  const axis = scoreAxis(dependence, `SHAP value, in ${SCALE_NAMES[dependence.scale]}`, true);
  return [
    lead(dependenceSentence(dependence)),
    curvesChart(dependence.feature, clouds(dependence), axis),
    folded(dependenceTable(dependence), 'Some of the rows'),
    aside(dependenceMethodSentence(dependence)),
  ];
}

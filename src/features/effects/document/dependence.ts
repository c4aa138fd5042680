import type { Dependence } from '../contract';
import { SCALE_NAMES } from '../../explain/document/attributions';
import { cellText, signed } from '../../../present/format';
import type { TextTable } from '../../../present/document';
import { changeText, dustless, notCauses, rowsText, scoreName } from './scores';

export function dependenceSentence(dependence: Dependence): string {
  const { feature, values, partner } = dependence;
  const sorted = values.toSorted((a, b) => a - b);
  const [least, most] = [sorted[0], sorted.at(-1)!].map((value) => changeText(dependence, value));
  const interaction = partner ? `It interacts most with ${partner.feature}.` : 'No interaction stands out.';
  return `From row to row, ${feature} moves the ${scoreName(dependence)} by ${least} to ${most}. ${interaction}`;
}

export const dependenceMethodSentence = (dependence: Dependence): string =>
  `${dependence.exact ? 'Exact' : 'Estimated'} SHAP values for ${rowsText(dependence)}. ${notCauses(dependence)}`;

const MOST_TABLED_ROWS = 40;

/** Rows at even steps through the column's values. */
export function dependenceTable({ feature, scale, rows, grid, values, partner }: Dependence): TextTable {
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

import { budgetShare } from '../../../core/model/work';
import { InputError, quoteList } from '../../../core/errors';
import { strongestPartner } from '../../../core/effects/curves/partner';
import { groupBy } from '../../../core/fairness/groups';
import { findColumn, type Column } from '../../../core/table/table';
import type { Dependence } from '../contract';
import { derivedInputs } from '../../explain/handler/raw-columns';
import { explainerOf } from '../../../engine/open/explainer';
import type { Handler, Request } from '../../../engine/request';
import { drawPeople } from './draw';
import { cellsOf, scoredOf, requireInput, type Scored } from './scored';

/** A black box pays for each row. */
const SAMPLE_ROWS = { structured: 1000, blackBox: 100, fewest: 20 };

/** SHAP values, row by row, for a seeded sample of people. */
export async function sampledShap(scored: Scored, sample: number | 'all' | undefined, request: Request) {
  const { audit, opened, scorer } = scored;
  const usual = SAMPLE_ROWS[opened.model.structure ? 'structured' : 'blackBox'] * budgetShare(opened.model);
  const drawn = drawPeople(scored, sample ?? Math.max(Math.round(usual), SAMPLE_ROWS.fewest));
  const explainer = await explainerOf(audit, 'data', scorer.output);
  const { values, exact } = await explainer.values(drawn.rows, request.stage('Explaining'));
  return { ...drawn, values, exact, about: { ...drawn.about, scale: explainer.scale } };
}

function partnerIn(column: Column): Dependence['partner'] {
  const { values, codes } = groupBy(column);
  return { feature: column.name, groups: values.map(([value]) => value), groupOfRow: Array.from(codes) };
}

export const dependence: Handler<'dependence'> = async ({ audit, feature, sample }, request) => {
  const scored = await scoredOf(audit, request);
  const made = derivedInputs(audit, scored.data, scored.opened).filter(({ from }) => from.includes(feature));
  if (made.length > 0 && !findColumn(scored.opened.rows, feature))
    throw new InputError(
      `SHAP credits what is made from "${feature}": ${quoteList(made.map(({ name }) => name))}. Choose that, or another plot.`,
    );
  const input = requireInput(scored, feature);
  const { ids, rows, values: all, exact, about } = await sampledShap(scored, sample, request);
  const { columns } = rows;
  const values = Array.from(ids, (_, row) => all[row * columns.length + input]);
  const partner = strongestPartner(rows, input, values);
  return {
    ...about,
    feature: columns[input].name,
    exact,
    rows: Array.from(ids),
    grid: cellsOf(columns[input]),
    values,
    partner: partner === undefined ? null : partnerIn(columns[partner]),
  };
};

import { columnNames } from '../../../core/table/table';
import type { OpenAudit } from '../../../engine/open/audit';
import { judgeOutputs, positiveScores } from '../../../engine/open/judge';
import type { Handler } from '../../../engine/request';
import { cellsOfRow } from './rows';
import { decisionNames } from './target';

/** The audited rows with their scores. Unlike an audit, this needs no label, threshold or protected column. */
async function listing(audit: OpenAudit) {
  const [data, { model, rows }, { population }] = [
    await audit.data(),
    await audit.model(),
    await audit.sample(),
  ];
  const [scored, { kind }, { output }] = [await audit.scores(), await audit.rule(), await audit.positive()];
  const attributes = audit.settings.protected?.length ? await audit.groups(population) : [];
  const listed = { data, population, attributes, classes: (await audit.classes()).classes };
  const values = scored.from === 'model' ? scored.values : new Float64Array();
  if (!output || kind === 'unknown')
    return { ...listed, scores: output ? positiveScores(model, values, output) : values, decided: undefined };
  const inputs = () => population.takeAll(rows);
  return {
    ...listed,
    ...(await judgeOutputs(audit, { inputs, values }, (at) => population.rows?.[at] ?? at)),
  };
}

export const listRows: Handler<'listRows'> = async ({ audit, offset, limit, filter }) => {
  const { data, population, attributes, classes, scores, decided } = await audit.remember(
    'scored rows',
    [],
    null,
    listing,
  );
  const width = scores.length / population.rowCount;
  const grouping = attributes.find(({ columns }) => columns[0] === filter.group?.column);
  const group = grouping?.values.findIndex(([value]) => value === filter.group?.value);
  const rows = [];
  let total = 0;
  for (let at = 0; at < population.rowCount; at++) {
    if (grouping && grouping.codes[at] !== group) continue;
    if (decided && filter.positive !== undefined && decided[at] !== Number(filter.positive)) continue;
    if (total++ < offset || rows.length >= limit) continue;
    const row = population.rows?.[at] ?? at;
    const own = scores.subarray(at * width, (at + 1) * width);
    const score = Math.max(...own);
    rows.push({
      row,
      cells: cellsOfRow(data.table, row),
      score,
      positive: decided ? decided[at] === 1 : null,
      likeliest: width > 1 ? classes[own.indexOf(score)] : undefined,
    });
  }
  const groups = attributes.flatMap(({ columns: [column], values }) =>
    values.map(([value]) => ({ column, value })),
  );
  return {
    columns: columnNames(data.table),
    total,
    rows,
    decisions: decided && (await decisionNames(audit)),
    groups,
  };
};

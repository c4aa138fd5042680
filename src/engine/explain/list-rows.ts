import { columnNames } from '../../core/table/table';
import type { Audit } from '../../protocol/audit';
import { openData } from '../open/data';
import { dependsOn } from '../open/keys';
import { openModel } from '../open/model';
import { attributesOf, populationOf } from '../open/population';
import { auditedSample } from '../open/sample';
import type { Handler, Request } from '../request';
import { judgeOf } from './judge';
import { cellsOfRow } from './rows';
import { explainedOutput, openClassNames } from './target';

/** The audited rows with their scores. Unlike an audit, this needs no label, threshold or protected column. */
async function scoreRows(audit: Audit, request: Request) {
  const data = await openData(audit, request);
  const opened = await openModel(audit, request);
  const names = await openClassNames(audit, data, opened, request);
  const population = populationOf(data.table, (await auditedSample(audit, data, opened)).rows, audit);
  const attributes = audit.protected?.length ? attributesOf(data.table, population, audit) : [];
  const listing = { data, population, attributes, classes: names.classes };
  const [inputs, job] = [population.takeAll(opened.rows), request.stage('Predicting')];
  const { task } = opened.model;
  if (task !== 'binary' && (task === 'regression' ? audit.threshold : audit.positive) === undefined)
    return { ...listing, scores: await opened.model.predict(inputs, job), decided: undefined };
  const { index } = await explainedOutput(audit, data, opened, population.rows?.[0] ?? 0, request);
  return { ...listing, ...(await judgeOf(audit, opened, names, index)(inputs, job)) };
}

export const listRows: Handler<'listRows'> = async ({ audit, offset, limit, filter }, request) => {
  const { data, population, attributes, classes, scores, decided } = await request.cache.get(
    { ...dependsOn('scored rows', audit), compute: () => scoreRows(audit, request) },
    request.job,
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
  return { columns: columnNames(data.table), total, rows, decides: decided !== undefined, groups };
};

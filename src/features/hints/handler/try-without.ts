import { auditFairness } from '../../../core/fairness/audit';
import { requireColumn, type Table } from '../../../core/table/table';
import { attributesOf, populationOf } from '../../../engine/open/population';
import { candidateFeatures } from '../../../engine/open/preview-inputs';
import {
  byFileRow,
  classesToLearn,
  goalOf,
  splitRows,
  standInRule,
  trainStandIn,
} from '../../../engine/open/stand-in';
import type { Handler } from '../../../engine/request';
import { auditOptions } from '../../fairness/handler/audit';
import type { Retrained } from '../contract';

export const tryWithout: Handler<'tryWithout'> = async ({ audit, column }, request) => {
  const data = await audit.data();
  const [truth, decide] = [await classesToLearn(audit), await standInRule(audit)];
  const [{ heldOut }, outcomes] = [splitRows(audit, data), await byFileRow(audit, truth)];
  const retrain = async (features: Table): Promise<Retrained> => {
    const { model, rows } = await trainStandIn(
      audit,
      features,
      await goalOf(audit, truth, 2),
      request.stage('Training a stand-in model'),
    );
    const population = populationOf(data.table, heldOut, audit);
    const scores = await model.predict(population.takeAll(rows), request.job);
    const decisions = {
      ...population,
      decided: decide(scores, population.people, model),
      truth: Int8Array.from(heldOut, (row) => outcomes[row]),
    };
    const { attributes } = await auditFairness(
      decisions,
      attributesOf(data.table, population, audit),
      await auditOptions(audit),
      request.job,
    );
    const cells = attributes[0].groups.map(({ confusion }) => confusion!);
    const right = cells.reduce((sum, { tn, tp }) => sum + tn + tp, 0);
    return {
      accuracy: right / cells.reduce((sum, { fn, fp }) => sum + fn + fp, right),
      ratios: attributes
        .filter(({ columns }) => columns.length === 1)
        .map(({ columns, checks }) => ({
          column: columns[0],
          ratio: checks[0].ratio,
          interval: checks[0].ratioInterval,
        })),
    };
  };
  const features = candidateFeatures(audit, data);
  const dropped = requireColumn(features, column, 'the feature to drop');
  return {
    before: await retrain(features),
    after: await retrain({ ...features, columns: features.columns.filter((other) => other !== dropped) }),
  };
};

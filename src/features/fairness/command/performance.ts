import { contextSentence } from '../../../present/context';
import { whole } from '../../../present/format';
import { CURVE_AXES, curveTable, performanceSentence } from '../document/performance';
import { confusionTable, definedMeasures, ratesTable } from '../document/rates';
import { defineCommand } from '../../../cli/command';
import { tableLines } from '../../../cli/terminal';
import { attributeOption } from '../../../cli/criterion-options';

export const performanceCommand = defineCommand<{ attribute?: string[] }>({
  name: 'performance',
  description: 'AUC, calibration and confusion matrices by group; --json adds ROC, lift and score densities',
  options: [attributeOption()],
  async run({ call, flags, plan }) {
    const { audit } = await plan();
    const result = await call('performance', { audit, attribute: flags.attribute });
    const { attribute, curves, context, rows } = result;
    const measures = definedMeasures(attribute, ['selectionRate', 'auc', 'accuracy', 'tpr', 'fpr']);
    const calibration = attribute.groups.map(({ values }, at) => ({
      values,
      points: curves[at].calibration,
    }));
    const tables = [
      ratesTable(attribute, measures),
      confusionTable(attribute),
      curveTable(attribute, calibration, CURVE_AXES.calibration),
    ];
    return {
      json: result,
      text: () => [
        [performanceSentence(result), contextSentence(context, whole(rows))],
        ...tables.filter((table) => table.rows.length > 0).map(tableLines),
      ],
    };
  },
});

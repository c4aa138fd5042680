import { blackBoxModel } from '../../../core/model/black-box';
import { rowCyclesOfAll } from '../../../core/model/work';
import type { Column } from '../../../core/table/table';
import { corrupt } from '../../pickle/limits';
import { mergeInputs } from '../inputs';
import { asLabel } from '../objects';
import { sharedInputs } from './averaging';
import { asChoices, type EstimatorReader } from './reading';

const BLOCK_ROWS = 4096;

export const readStacking: EstimatorReader = (stack, context) => {
  const classes = stack.get('classes_') ? stack.list('classes_').map(asLabel) : undefined;
  const methods = stack.list('stack_method_').filter((method) => method !== null);
  const members = stack.list('estimators_').map((member, at) => {
    const method = methods[at];
    const givesClass = classes !== undefined && method === 'predict';
    const prefer = givesClass ? 'choice' : method === 'decision_function' ? 'decision' : 'probability';
    const { model } = context.read(member, { prefer });
    return { model: givesClass ? asChoices(model) : model, width: givesClass ? 1 : model.outputCount };
  });
  const passesThrough = stack.get('passthrough') === true;
  const { model: final, response } = context.read(stack.require('final_estimator_'), {
    sparse: passesThrough && context.sparse,
  });
  const stackedCount = members.reduce((count, { width }) => count + width, 0);
  const passed = final.inputs.slice(stackedCount);
  const shared = sharedInputs(members.map(({ model }) => model));
  if (final.inputs.length !== stackedCount + (passesThrough ? shared.length : 0))
    throw corrupt('the members of a stack do not fit its final estimator');

  const parts = {
    ...final,
    description: `scikit-learn ${stack.type.name}, ${members.length} models`,
    inputs: passesThrough ? shared.map((input, at) => mergeInputs(input.name, [input, passed[at]])) : shared,
    classes,
    isXgboost: false,
    rowCycles: rowCyclesOfAll([final, ...members.map(({ model }) => model)]),
    // Members that were fitted beforehand may have learnt from any rows.
    witnesses:
      stack.get('cv') === 'prefit' ? undefined : members.flatMap(({ model }) => model.witnesses ?? []),
  };
  const model = blackBoxModel(parts, BLOCK_ROWS, async (block) => {
    const columns: Column[] = [];
    for (const { model: member, width } of members) {
      const [scores, { outputCount }] = [await member.predict(block), member];
      for (let output = 0; output < width; output++) {
        const values = new Float64Array(block.rowCount).map((_, row) =>
          // The number of the chosen class is the place of its 1.
          width < outputCount
            ? scores.indexOf(1, row * outputCount) % outputCount
            : scores[row * width + output],
        );
        columns.push({ kind: 'numeric', name: '', values });
      }
    }
    return final.predict({ ...block, columns: passesThrough ? [...columns, ...block.columns] : columns });
  });
  return { model, response };
};

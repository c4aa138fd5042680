import { columnNames } from '../../../core/table/table';
import { editableOf } from '../../explain/handler/raw-columns';
import { explainedOutput } from '../../explain/handler/target';
import type { Handler } from '../../../engine/request';

export const listFeatures: Handler<'listFeatures'> = async ({ audit, row }) => {
  const [data, opened] = [await audit.data(), await audit.model()];
  const { model, rows } = opened;
  const { classes } = await audit.classes();
  const first = () => explainedOutput(audit, row ?? data.kept?.[0] ?? 0);
  return {
    features: [...new Set([editableOf(audit, data, opened).table, rows].flatMap(columnNames))],
    classes:
      model.task === 'multiclass' ? { names: classes as string[], first: (await first()).index } : undefined,
    attributes: audit.settings.protected ?? [],
    has: { trees: model.structure?.predictor.kind === 'trees', gradients: model.network !== undefined },
  };
};

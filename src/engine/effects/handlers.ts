import { columnNames } from '../../core/table/table';
import type { EffectsMethods } from '../../protocol/effects';
import { editableOf } from '../explain/raw-columns';
import { explainedOutput } from '../explain/target';
import { OpenAudit } from '../open/audit';
import type { Handlers, Request } from '../request';
import { effects, pairEffects } from './curves';
import { decomposeModel } from './decompose';
import { dependence } from './dependence';
import { importance } from './importance';
import { surrogate } from './surrogate';

/** A handler whose answers are kept until the audit or its files change. */
const cached =
  <Params extends { audit: OpenAudit }, Result>(
    name: string,
    handler: (params: Params, request: Request) => Promise<Result>,
  ) =>
  (params: Params, request: Request): Promise<Result> =>
    params.audit.remember(name, [], { ...params, audit: undefined }, (audit) =>
      handler({ ...params, audit }, request),
    );

export const effectsHandlers: Handlers<EffectsMethods> = {
  async listFeatures({ audit, row }) {
    const [data, opened] = [await audit.data(), await audit.model()];
    const { model, rows } = opened;
    const { classes } = await audit.classes();
    const first = () => explainedOutput(audit, row ?? data.kept?.[0] ?? 0);
    return {
      features: [...new Set([editableOf(audit, data, opened).table, rows].flatMap(columnNames))],
      classes:
        model.task === 'multiclass'
          ? { names: classes as string[], first: (await first()).index }
          : undefined,
      attributes: audit.settings.protected ?? [],
      has: { trees: model.structure?.predictor.kind === 'trees', gradients: model.network !== undefined },
    };
  },
  effects: cached('effects', effects),
  pairEffects: cached('pairEffects', pairEffects),
  dependence: cached('dependence', dependence),
  importance: cached('importance', importance),
  decompose: cached('decompose', decomposeModel),
  surrogate: cached('surrogate', surrogate),
};

import { columnNames } from '../../core/table/table';
import type { EffectsMethods } from '../../protocol/effects';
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
  async listFeatures({ audit }) {
    const { model, rows } = await audit.model();
    return {
      features: columnNames(rows),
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

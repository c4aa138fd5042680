import { columnNames } from '../../core/table/table';
import type { Audit } from '../../protocol/audit';
import type { EffectsMethods } from '../../protocol/effects';
import { remembered } from '../open/keys';
import { openModel } from '../open/model';
import type { Handlers, Request } from '../request';
import { effects, pairEffects } from './curves';
import { decomposeModel } from './decompose';
import { dependence } from './dependence';
import { importance } from './importance';
import { surrogate } from './surrogate';

/** A handler whose answers are kept until the audit or its files change. */
const cached =
  <Params extends { audit: Audit }, Result>(
    name: string,
    handler: (params: Params, request: Request) => Promise<Result>,
  ) =>
  (params: Params, request: Request): Promise<Result> =>
    remembered(name, params.audit, { ...params, audit: undefined }, request, () => handler(params, request));

export const effectsHandlers: Handlers<EffectsMethods> = {
  async listFeatures({ audit }, request) {
    const { model, rows } = await openModel(audit, request);
    return {
      features: columnNames(rows),
      attributes: audit.protected ?? [],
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

import { columnNames } from '../../core/table/table';
import type { Audit } from '../../protocol/audit';
import type { EffectsMethods } from '../../protocol/effects';
import { dependsOn } from '../open/keys';
import { openModel } from '../open/model';
import type { Handlers, Request } from '../request';
import { effects, pairEffects } from './curves';
import { decomposeModel } from './decompose';
import { dependence } from './dependence';
import { importance } from './importance';
import { surrogate } from './surrogate';

/** A handler whose answers are kept until the audit or its files change. */
const remembered =
  <Params extends { audit: Audit }, Result>(
    name: string,
    handler: (params: Params, request: Request) => Promise<Result>,
  ) =>
  (params: Params, request: Request): Promise<Result> => {
    const { key, files } = dependsOn(name, params.audit);
    const compute = () => handler(params, request);
    return request.cache.get({ key: [key, { ...params, audit: undefined }], files, compute }, request.job);
  };

export const effectsHandlers: Handlers<EffectsMethods> = {
  async listFeatures({ audit }, request) {
    return {
      features: columnNames((await openModel(audit, request)).rows),
      attributes: audit.protected ?? [],
    };
  },
  effects: remembered('effects', effects),
  pairEffects: remembered('pairEffects', pairEffects),
  dependence: remembered('dependence', dependence),
  importance: remembered('importance', importance),
  decompose: remembered('decompose', decomposeModel),
  surrogate: remembered('surrogate', surrogate),
};

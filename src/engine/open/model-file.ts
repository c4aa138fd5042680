import { basename } from 'node:path';
import { type Binding, bindModel } from '../../core/model/bind/bind';
import { matchInputs } from '../../core/model/bind/match';
import type { Model } from '../../core/model/model';
import { bindThroughRecipe } from '../../core/prepare/bind';
import { withoutMatches } from '../../core/prepare/merge';
import type { Audit } from '../../protocol/audit';
import { modelFiles } from '../../protocol/audit-files';
import { type LoadOptions, loadModel } from '../../runtime/load-model';
import type { OpenAudit } from './audit';
import type { Data } from './data';
import { cachedNetwork } from './network';
/** The script says how the model is fed, unless the user does. */
export const isScripted = ({ training, features, preprocessors }: Audit): boolean =>
  training?.recipe !== undefined && !features && !preprocessors?.length;

/** The model as its file has it, not yet bound to any data. With `decisions`, its scores are those of its own `predict`. */
export async function modelFile(
  { spec, request }: OpenAudit,
  { decisions, sparse, isRounded }: Pick<LoadOptions, 'decisions' | 'sparse' | 'isRounded'> = {},
): Promise<Model> {
  const { preprocessors, python, features, medium, image, classes, sideFiles = [] } = spec;
  const model = spec.model!;
  const network = medium && (await cachedNetwork(model, request));
  const bare = isScripted(spec);
  const isFloat32 = bare && spec.training?.recipe?.isFloat32;
  const compute = () => {
    request.stage(`Reading ${basename(model)}`);
    const media = { network, image, classes, pixelColumns: !medium };
    return loadModel(model, {
      preprocessors,
      python,
      features,
      bare,
      decisions,
      sparse,
      isFloat32,
      isRounded,
      ...media,
      threads: request.threads,
    });
  };
  const release = (loaded: Model) => loaded.dispose?.();
  return request.cache.get(
    {
      key: ['model', python, features, bare, decisions, sparse, isFloat32, isRounded, medium, image, classes],
      files: [...modelFiles(spec), ...sideFiles],
      compute,
      release,
    },
    request.job,
  );
}

export function bindToData(
  model: Model,
  audit: Audit,
  data: Pick<Data, 'table' | 'withIndex' | 'joined' | 'replayed'>,
): Binding {
  const table = data.withIndex;
  const scripted = data.replayed && isScripted(audit) && bindThroughRecipe(model, table, data.replayed);
  if (scripted) return scripted;
  const index = table.columns[0] === data.table.columns[0] ? undefined : table.columns[0];
  const usesIndex = index && matchInputs(model, [index.name]).share > 0;
  const roles = [audit.count, audit.weight, ...data.joined, usesIndex ? undefined : index?.name];
  const reserved = roles.filter((name) => name !== undefined);
  return bindModel(model, withoutMatches(table), { label: audit.label, features: audit.features, reserved });
}

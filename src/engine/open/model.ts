import { basename } from 'node:path';
import { blaming, InputError } from '../../core/errors';
import { bindModel, type Binding } from '../../core/model/bind/bind';
import { matchInputs } from '../../core/model/bind/match';
import { verifiedOn } from '../../core/model/bind/verify';
import type { Model } from '../../core/model/model';
import { bindThroughRecipe } from '../../core/prepare/bind';
import { withoutMatches } from '../../core/prepare/merge';
import { needsColumnsSentence } from '../../present/media/sentences';
import type { Audit } from '../../protocol/audit';
import { modelFiles } from '../../protocol/audit-files';
import { loadModel } from '../../runtime/load-model';
import type { Request } from '../request';
import { openData, type Data } from './data';
import { dependsOn, JUDGING } from './keys';
import { openLabel } from './label';
import { bindMedium, openNetwork } from './network';
import { populationOf } from './population';
import { keptRows } from './sample';
import { candidateFeatures, trainStandIn } from './stand-in';

export interface OpenModel extends Binding {
  /** For a stand-in: the rows that it did not learn from, and the class that it predicts. */
  readonly standIn?: { readonly heldOut: Int32Array; readonly positive: string };
}

export const hasModel = (audit: Audit): boolean => audit.model !== undefined || audit.preview === true;

/** The script says how the model is fed, unless the user does. */
const isScripted = ({ training, features, preprocessors }: Audit): boolean =>
  training?.recipe !== undefined && !features && !preprocessors?.length;

/** The model as its file has it, not yet bound to any data. */
async function openModelFile(audit: Audit & { model: string }, request: Request) {
  const { model, preprocessors, python, features, medium, image, classes, sideFiles = [] } = audit;
  const network = medium && (await openNetwork(model, request));
  const bare = isScripted(audit);
  const compute = () => {
    request.stage(`Reading ${basename(model)}`);
    const media = { network, image, classes, pixelColumns: !medium };
    return loadModel(model, { preprocessors, python, features, bare, ...media, threads: request.threads });
  };
  const release = (loaded: Model) => loaded.dispose?.();
  return request.cache.get(
    {
      key: ['model', python, features, bare, medium, image, classes],
      files: [...modelFiles(audit), ...sideFiles],
      compute,
      release,
    },
    request.job,
  );
}

function bind(model: Model, audit: Audit, data: Data): Binding {
  const table = data.withIndex;
  const scripted = data.replayed && isScripted(audit) && bindThroughRecipe(model, table, data.replayed);
  if (scripted) return scripted;
  const index = table.columns[0] === data.table.columns[0] ? undefined : table.columns[0];
  const usesIndex = index && matchInputs(model, [index.name]).share > 0;
  const roles = [audit.count, audit.weight, ...data.joined, usesIndex ? undefined : index?.name];
  const reserved = roles.filter((name) => name !== undefined);
  return bindModel(model, withoutMatches(table), { label: audit.label, features: audit.features, reserved });
}

async function bindAndVerify(loaded: Model, audit: Audit, data: Data, request: Request): Promise<Binding> {
  if (audit.medium) return bindMedium(loaded, audit.medium, audit, data.table);
  const binding = bind(loaded, audit, data);
  const kept = populationOf(data.table, keptRows(data), audit);
  const label = openLabel(audit, data, kept);
  const options = { label: label?.asTrained ?? label?.column, anyScale: audit.anyScale };
  const model = await verifiedOn(
    binding.model,
    kept.takeAll(binding.rows),
    request.stage('Checking the model'),
    options,
  );
  return { ...binding, model };
}

/** The user's model bound to the raw columns, or the stand-in for a preview. */
export async function openAnyModel(audit: Audit, request: Request): Promise<OpenModel> {
  const { model: path } = audit;
  if (!hasModel(audit)) throw new InputError('This needs a model (--model); saved outputs are not enough.');
  const data = await openData(audit, request);
  // Asked for every time, so that the cache keeps it alive as long as its bindings are in use.
  const loaded = path === undefined ? undefined : await openModelFile({ ...audit, model: path }, request);
  const compute = async (): Promise<OpenModel> => {
    if (loaded) return blaming(path!, () => bindAndVerify(loaded, audit, data, request));
    const rows = candidateFeatures(audit, data);
    const { model, heldOut, positive } = await trainStandIn(audit, data, rows, request);
    return { model, rows, notes: [], standIn: { heldOut, positive } };
  };
  return request.cache.get({ ...dependsOn('bound', audit, loaded ? JUDGING : []), compute }, request.job);
}

/** For work that weighs, varies or compares a model's input columns. */
export async function openModel(audit: Audit, request: Request): Promise<OpenModel> {
  if (audit.medium) throw new InputError(needsColumnsSentence(audit.medium));
  return openAnyModel(audit, request);
}

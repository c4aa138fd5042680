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
import { cachedTable } from './table';
import { spreadRows } from '../../core/model/bind/sample';
import { findColumn, requireColumn, takeRows, type Table } from '../../core/table/table';
import { observedModel } from './observed';
import { bindThroughFeed, handedNames } from '../../core/observe/feed';

/** The script says how the model is fed, unless the user does. */
export const isScripted = ({ training, features, preprocessors }: Audit): boolean =>
  training?.recipe !== undefined && !features && !preprocessors?.length;

const SAMPLE_ROWS = 1000;

/** What a function is handed: the columns that are listed, or else all that have no other role. */
async function sampleFor({ spec, request }: OpenAudit): Promise<Table> {
  const { data, read, features, label, count, weight } = spec;
  const { table } = await cachedTable(data, read, request);
  const taken = [label, count, weight].map((name) => name && findColumn(table, name));
  const columns =
    features?.map((name) => requireColumn(table, name, 'a model input')) ??
    table.columns.filter((column) => !taken.includes(column));
  return takeRows({ ...table, columns }, spreadRows(table.rowCount, SAMPLE_ROWS));
}

/** The model as its file has it, not yet bound to any data. With `decisions`, its scores are those of its own `predict`. */
export async function modelFile(
  audit: OpenAudit,
  reading: Pick<LoadOptions, 'decisions' | 'sparse' | 'isRounded'> = {},
): Promise<Model> {
  const { spec, request } = audit;
  const feed = (await observedModel(audit))?.feed;
  const { decisions, sparse = feed?.isSparse, isRounded } = reading;
  const features = feed ? handedNames(feed) : spec.features;
  const { preprocessors, python, medium, image, classes, sideFiles = [] } = spec;
  const model = spec.model!;
  const network = medium && (await cachedNetwork(model, request));
  const bare = feed !== undefined || isScripted(spec);
  const isFloat32 = feed?.isFloat32 ?? (bare && spec.training?.recipe?.isFloat32);
  const options = { features, bare, decisions, sparse, isFloat32, isRounded };
  const compute = () => {
    request.stage(`Reading ${basename(model)}`);
    const media = { network, image, classes, pixelColumns: !medium };
    return loadModel(model, {
      preprocessors,
      python,
      ...options,
      takesArray: feed?.inputs.every(({ name }) => !name),
      sample: () => sampleFor(audit),
      ...media,
      threads: request.threads,
    });
  };
  const release = (loaded: Model) => loaded.dispose?.();
  return request.cache.get(
    {
      key: ['model', model, python && [python, spec.label], options, medium, image, classes],
      files: [...modelFiles(spec), ...(feed ? [] : sideFiles)],
      compute,
      release,
    },
    request.job,
  );
}

export function bindToData(
  model: Model,
  audit: Audit,
  data: Pick<Data, 'table' | 'withIndex' | 'joined' | 'replayed' | 'feed' | 'kept'>,
): Binding {
  const table = data.withIndex;
  if (data.feed) return bindThroughFeed(model, data.feed, table, data.kept);
  const scripted = data.replayed && isScripted(audit) && bindThroughRecipe(model, table, data.replayed);
  if (scripted) return scripted;
  const index = table.columns[0] === data.table.columns[0] ? undefined : table.columns[0];
  const usesIndex = index && matchInputs(model, [index.name]).share > 0;
  const roles = [audit.count, audit.weight, ...data.joined, usesIndex ? undefined : index?.name];
  const reserved = roles.filter((name) => name !== undefined);
  return bindModel(model, withoutMatches(table), { label: audit.label, features: audit.features, reserved });
}

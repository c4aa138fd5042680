import type { AuditSpec } from '../config/spec';
import type { Audit } from './audit';

/** Whether there are no decisions to audit, now or after training. Some features need none. */
export const isDataOnly = ({ model, score, prediction, preview, script }: AuditSpec): boolean =>
  !(model ?? score ?? prediction ?? script ?? preview);

/** What a watched run showed of one model is kept in a file of this name, and the model beside it. */
export const OBSERVED_FILE = 'people.observed';
export const CAPTURED_MODEL = 'captured.pkl';

export const isObserved = ({ data }: AuditSpec): boolean => data?.endsWith(OBSERVED_FILE) === true;

export const capturedModel = (observed: string): string =>
  observed.slice(0, -OBSERVED_FILE.length) + CAPTURED_MODEL;

/** The observation that an audit's outputs come from, whichever file it is on. */
export function observedFileOf({ data, model = '' }: AuditSpec): string | undefined {
  const isCaptured = model.endsWith(CAPTURED_MODEL) && /[\\/]\.evenhand[\\/]observed[\\/]/.test(model);
  if (isCaptured) return model.slice(0, -CAPTURED_MODEL.length) + OBSERVED_FILE;
  return model === '' && isObserved({ data }) ? data : undefined;
}

export const dataFiles = ({ data, join, training }: Audit): string[] => [
  ...new Set(
    [data, join?.data, training?.data, ...(training?.merged ?? []).map((file) => file.data)].filter(
      (path) => path !== undefined,
    ),
  ),
];

/** The parts of a model that is named as `module.py:function`. */
export function functionOf(model: string): { file: string; name: string } | undefined {
  const [, file, name] = /^(.+\.py):([\p{ID_Start}_]\p{ID_Continue}*)$/u.exec(model) ?? [];
  return file === undefined ? undefined : { file, name };
}

export const modelFiles = ({
  model,
  preprocessors = [],
}: Pick<Audit, 'model' | 'preprocessors'>): string[] =>
  model ? [functionOf(model)?.file ?? model, ...preprocessors] : [];

/** The files whose content decides an audit's results. */
export const filesOf = (audit: Audit): string[] => [
  ...dataFiles(audit),
  ...modelFiles(audit),
  ...(audit.sideFiles ?? []),
  ...(audit.training?.transformers ?? []).map(({ file }) => file),
];

/** What the user must agree to before their Python is used: the model's files or, for refitting a preview, its script. */
export const filesRunByPython = (
  audit: Parameters<typeof modelFiles>[0] & Pick<AuditSpec, 'script'>,
): string[] =>
  audit.model === undefined ? (audit.script === undefined ? [] : [audit.script]) : modelFiles(audit);

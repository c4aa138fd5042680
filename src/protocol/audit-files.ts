import type { AuditSpec } from '../config/spec';
import type { Audit } from './audit';

/** Whether there are no decisions to audit, now or after training. Some features need none. */
export const isDataOnly = ({ model, score, prediction, preview, script }: AuditSpec): boolean =>
  !(model ?? score ?? prediction ?? script ?? preview);

export const dataFiles = ({ data, join, training }: Audit): string[] => [
  ...new Set(
    [data, join?.data, training?.data, ...(training?.merged ?? []).map((file) => file.data)].filter(
      (path) => path !== undefined,
    ),
  ),
];

export const modelFiles = ({
  model,
  preprocessors = [],
}: Pick<Audit, 'model' | 'preprocessors'>): string[] => (model ? [model, ...preprocessors] : []);

/** The files whose content decides an audit's results. */
export const filesOf = (audit: Audit): string[] => [
  ...dataFiles(audit),
  ...modelFiles(audit),
  ...(audit.sideFiles ?? []),
  ...(audit.training?.transformers ?? []).map(({ file }) => file),
];

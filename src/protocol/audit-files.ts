import type { Audit } from './audit';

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

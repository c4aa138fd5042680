import type { Rule } from './finding';

export const unknownColumns: Rule = ({ fit, plan }) =>
  fit.features !== null || plan?.audit.features || plan?.audit.model
    ? []
    : [
        {
          rule: 'unknown-columns',
          subject: fit.estimator ?? 'fit',
          severity: 'note',
          title: `Can't tell which columns reach this model${fit.unknown ? `: ${fit.unknown}` : ''}`,
          detail: 'Say which data and columns it learns from, and it will be checked like any other.',
          span: fit.span,
          rank: 0,
        },
      ];

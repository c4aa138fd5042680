import { missingDecisions } from '../../../present/basis';
import type { Finding, Rule } from './finding';

export const missingDecisionsRule: Rule = ({ fit, audit }) =>
  (audit ? missingDecisions(audit) : []).map(({ column, isFailure, sentence }): Finding => ({
    rule: 'missing-decisions',
    subject: column,
    severity: isFailure ? 'warning' : 'information',
    title: sentence,
    detail: 'These people are in no rate, so the gaps that are shown may not be the real ones.',
    span: fit.span,
    place: { view: 'overview' },
    rank: isFailure ? 9 : 40,
  }));

import type { Setting, SettingTerms } from '../core/settings';

const IN_SET_UP: readonly Setting[] = [
  'label',
  'positive',
  'data',
  'heldOut',
  'threshold',
  'top',
  'within',
  'protected',
  'groupChances',
  'adverse',
  'favourable',
  'score',
  'prediction',
  'reference',
  'date',
];
/** The view that asks has a control for each. */
const IN_VIEW: readonly Setting[] = [
  'against',
  'controls',
  'layer',
  'outcome',
  'row',
  'treated',
  'treatment',
];
const UNDER_READ: readonly Setting[] = ['decimal', 'encoding', 'names', 'separator', 'sheet', 'skipRows'];

function inConfig(key: Setting): string {
  if (key === 'favourable') return '"adverse": false in evenhand.json';
  return `"${key}"${UNDER_READ.includes(key) ? ' under "read"' : ''} in evenhand.json`;
}

export const EDITOR_TERMS: SettingTerms = {
  name: inConfig,
  allowPython: 'allow that from its hint, or in the Evenhand view',
  place: (key) =>
    IN_SET_UP.includes(key) ? 'Evenhand: Change Set-up' : IN_VIEW.includes(key) ? undefined : inConfig(key),
};

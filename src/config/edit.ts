import { applyEdits, modify, type JSONPath } from 'jsonc-parser';
import { parseConfig } from './parse';
import { CONFIG_VERSION, type AuditSpec } from './spec';

export const EMPTY_CONFIG = `${JSON.stringify({ version: CONFIG_VERSION, audits: [] }, null, 2)}\n`;

const set = (text: string, path: JSONPath, value: unknown) =>
  applyEdits(text, modify(text, path, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));

/** Sets keys of one audit (null removes), or appends the audit. The user's comments and layout stay. */
export function withAuditChanged(text: string, index: number, changes: AuditChanges): string {
  const isNew = index >= parseConfig(text).audits.length;
  let edited = isNew ? set(text, ['audits', index], {}) : text;
  for (const [key, value] of Object.entries(changes)) {
    if (value !== undefined) edited = set(edited, ['audits', index, key], value ?? undefined);
  }
  parseConfig(edited);
  return edited;
}

export type AuditChanges = { [Key in keyof AuditSpec]?: AuditSpec[Key] | null };

import { applyEdits, modify, type JSONPath } from 'jsonc-parser';
import { impliedByVersion1 } from './migrate';
import { parseConfig, parseConfigAsWritten } from './parse';
import { CONFIG_VERSION, type AuditSpec } from './spec';

export const EMPTY_CONFIG = `${JSON.stringify({ version: CONFIG_VERSION, audits: [] }, null, 2)}\n`;

const set = (text: string, path: JSONPath, value: unknown) =>
  applyEdits(text, modify(text, path, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));

const withKeys = (text: string, index: number, changes: AuditChanges) =>
  Object.entries(changes).reduce(
    (edited, [key, value]) =>
      value === undefined ? edited : set(edited, ['audits', index, key], value ?? undefined),
    text,
  );

/** Writes out what an older format implied, so that the file means the same in this one. */
function upToDate(text: string): string {
  const { version, audits } = parseConfigAsWritten(text);
  if (version === CONFIG_VERSION) return text;
  return audits.reduce(
    (edited, spec, index) => withKeys(edited, index, impliedByVersion1(spec)),
    set(text, ['version'], CONFIG_VERSION),
  );
}

/** Sets keys of one audit (null removes), or appends the audit. The user's comments and layout stay. */
export function withAuditChanged(text: string, index: number, changes: AuditChanges): string {
  const isNew = index >= parseConfig(text).audits.length;
  const edited = withKeys(
    isNew ? set(upToDate(text), ['audits', index], {}) : upToDate(text),
    index,
    changes,
  );
  parseConfig(edited);
  return edited;
}

export type AuditChanges = { [Key in keyof AuditSpec]?: AuditSpec[Key] | null };

import { requireColumn } from '../../../core/table/table';
import type { OpenAudit } from '../../../engine/open/audit';
import type { Data } from '../../../engine/open/data';

/** One of the config's texts by column, under the data's own spelling of each name. */
export function textsByColumn(
  key: 'displayNames' | 'units',
  audit: OpenAudit,
  data: Data,
): Map<string, string> {
  const derived = data.replayed?.available.filter(({ derive }) => derive).map(({ column }) => column);
  const spelled = (name: string) =>
    derived?.includes(name) ? name : requireColumn(data.withIndex, name, `a key of "${key}"`).name;
  return new Map(Object.entries(audit.settings[key] ?? {}).map(([name, text]) => [spelled(name), text]));
}

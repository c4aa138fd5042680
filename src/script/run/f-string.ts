import { SOME_NUMBER } from '../analysis';
import type { Machine } from './machine';
import { formatValue } from './operators';
import { vagueResult } from './unknown';
import { allKnown, Text, TimeText, type Value } from './values';

const FILE_NAME = /[a-z]{3}.*\.[a-z]+$/i;

interface Field {
  readonly value: Value;
  /** What follows the expression, such as `:.2f`. */
  readonly spec: string;
}

function written({ value, spec }: Field): string | undefined {
  if (/^(!s|:[sdg])?$/.test(spec)) return formatValue(value);
  if (typeof value !== 'number') return undefined;
  const [, width, decimals] = /^:(?:0(\d\d?)d?|\.(\d)f)$/.exec(spec) ?? [];
  if (width) return String(value).padStart(Number(width), '0');
  return decimals ? value.toFixed(Number(decimals)) : undefined;
}

/** A file name keeps its known parts, since the rest is most often a time or a score. */
export function interpolate(machine: Machine, fields: readonly Field[]): Value {
  const parts = fields.map(written);
  const text = parts.map((part) => part ?? SOME_NUMBER).join('');
  const isFileName = fields.at(-1)?.value instanceof Text && text.length < 300 && FILE_NAME.test(text);
  const time = fields.find(({ value }) => value instanceof TimeText)?.value;
  const isTimed =
    time && fields.every(({ value }, at) => parts[at] !== undefined || value instanceof TimeText);
  if (allKnown(parts) || isFileName || (isTimed && /^[^ ]*[a-z]\/[^ ]*$/i.test(text)))
    return machine.text(text);
  if (isTimed) return time;
  return vagueResult(
    machine,
    'the f-string',
    fields.map(({ value }) => value),
  );
}

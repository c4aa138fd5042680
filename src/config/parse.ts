import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import english from 'zod/v4/locales/en.js';
import type * as z from 'zod/mini';
import { InputError } from '../core/errors';
import { impliedByVersion1 } from './migrate';
import { auditSchema, CONFIG_VERSION, configSchema, type AuditSpec, type Config } from './spec';

export function validate<T>(schema: z.ZodMiniType<T>, value: unknown): T {
  const result = schema.safeParse(value, { error: english().localeError });
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  const place = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`)).join('');
  throw new InputError(`${place.slice(1) || 'top level'}: ${message}.`);
}

function requireOneOutput(spec: AuditSpec): AuditSpec {
  const outputs = (['model', 'score', 'prediction', 'preview'] as const).filter((key) => spec[key]);
  if (outputs.length > 1) throw new InputError(`An audit takes only one of ${outputs.join(' and ')}.`);
  if (spec.threshold !== undefined && spec.top !== undefined)
    throw new InputError('An audit takes only one of threshold and top.');
  return spec;
}

export const parseAuditSpec = (value: unknown): AuditSpec => requireOneOutput(validate(auditSchema, value));

/** Comments and trailing commas are allowed, as in VS Code's own settings. */
export function parseJsonc(text: string): unknown {
  const errors: ParseError[] = [];
  const value = parse(text, errors, { allowTrailingComma: true }) as unknown;
  if (errors.length > 0) {
    const line = text.slice(0, errors[0].offset).split('\n').length;
    throw new InputError(`Line ${line} is not valid JSON (${printParseErrorCode(errors[0].error)}).`);
  }
  return value;
}

/** As the file has it, in whichever version. */
export function parseConfigAsWritten(text: string): Config {
  const value = parseJsonc(text) as { version?: unknown } | null | undefined;
  if (typeof value?.version === 'number' && value.version > CONFIG_VERSION) {
    throw new InputError(`This is format version ${value.version}; update Evenhand to read it.`);
  }
  const config = validate(configSchema, value);
  config.audits.forEach(requireOneOutput);
  return config;
}

export function parseConfig(text: string): Config {
  const config = parseConfigAsWritten(text);
  if (config.version === CONFIG_VERSION) return config;
  return {
    ...config,
    version: CONFIG_VERSION,
    audits: config.audits.map((spec) => ({ ...spec, ...impliedByVersion1(spec) })),
  };
}

import { parse as parseToml } from 'smol-toml';
import { parseDocument, visit } from 'yaml';
import { aliases, type Call, type Functions } from '../run/call';
import type { Machine } from '../run/machine';
import { Text, type Value } from '../run/values';
import { OpenFile } from './saving';

const LONGEST_FILE = 100_000;

export function valueOf(machine: Machine, parsed: unknown): Value {
  machine.step();
  if (typeof parsed === 'string') return new Text(parsed);
  if (Array.isArray(parsed)) return machine.list(parsed.map((item) => valueOf(machine, item)));
  if (parsed instanceof Map)
    return machine.dict([...parsed].map(([key, item]) => [valueOf(machine, key), valueOf(machine, item)]));
  if (parsed && typeof parsed === 'object' && !(parsed instanceof Date))
    return valueOf(machine, new Map(Object.entries(parsed)));
  return parsed === null || typeof parsed === 'number' || typeof parsed === 'boolean'
    ? parsed
    : machine.inert('the setting');
}

/** PyYAML reads a bare `yes` or `no` as a truth value. */
export function parseYaml(text: string): unknown {
  const document = parseDocument(text);
  if (document.errors.length > 0) return undefined;
  visit(document, {
    Scalar(_, node) {
      const word = node.type === 'PLAIN' && /^(?:(yes|on)|no|off)$/i.exec(String(node.value));
      if (word) node.value = word[1] !== undefined;
    },
  });
  return document.toJS({ mapAsMap: true });
}

export function parsedFile(machine: Machine, file: OpenFile, parse: (text: string) => unknown): unknown {
  const text = file.contents(machine)?.value;
  try {
    const parsed = text !== undefined && text.length <= LONGEST_FILE ? parse(text) : undefined;
    if (parsed !== undefined) machine.findings.reads++;
    return parsed;
  } catch {
    // Half typed, or with too many aliases.
    return undefined;
  }
}

const loader =
  (parse: (text: string) => unknown) =>
  ({ machine, name, args: [given] }: Call): Value | undefined => {
    const file =
      given instanceof Text && name === 'load' && parse === parseToml ? new OpenFile(given.value) : given;
    if (!(file instanceof OpenFile)) return undefined;
    const parsed = parsedFile(machine, file, parse);
    return parsed === undefined ? machine.unknown(`${name}()`) : valueOf(machine, parsed);
  };

export const SETTINGS: Functions = {
  // JSON is also YAML.
  ...aliases('json.load json.loads yaml.safe_load yaml.load yaml.full_load', loader(parseYaml)),
  ...aliases(
    'tomllib.load tomllib.loads tomli.load tomli.loads toml.load toml.loads tomlkit.load tomlkit.parse',
    loader(parseToml),
  ),
};

import { aliases, type Call, type Functions } from '../run/call';
import { Instance } from '../run/definitions';
import { textOf, PyObject, truthOf, type Value } from '../run/values';

/** The name and default of an argparse or click option. */
export function declareOption(call: Call): [string, Value] {
  const flags = call.args.map((flag) => textOf(flag) ?? '');
  const flag =
    flags.find((text, i) => i > 0 && text[0] !== '-') ??
    flags.find((text) => text.startsWith('--')) ??
    flags[0] ??
    '';
  const name = call.text(-1, 'dest') ?? flag.split('/')[0].replace(/^-+/, '').replaceAll('-', '_');
  const action = call.text(-1, 'action');
  const given = call.keywords.get('default');
  if (given !== undefined) return [name, given];
  if (action === 'store_true' || action === 'store_false' || call.flag('is_flag'))
    return [name, action === 'store_false'];
  const required = !flags.some((text) => text[0] === '-') || call.flag('required') !== false;
  return [name, required ? call.machine.unknown(`the argument "${name}"`) : null];
}

class ArgumentParser extends PyObject {
  private readonly options = new Map<string, Value>();

  override method(name: string, call: Call): Value | undefined {
    const { machine } = call;
    if (name === 'add_argument') this.options.set(...declareOption(call));
    if (name === 'set_defaults') call.keywords.forEach((value, option) => this.options.set(option, value));
    if (!name.startsWith('parse_')) return this;
    const parsed = new Instance(machine.scope());
    const overridden = call.args.length > 0 && call.args[0] !== null && truthOf(call.args[0]) === true;
    this.options.forEach((value, option) =>
      parsed.scope.set(option, overridden ? machine.unknown(`the argument "${option}"`) : value),
    );
    return name === 'parse_known_args' ? machine.tuple([parsed, machine.list([])]) : parsed;
  }
}

export const COMMAND_LINE: Functions = {
  'argparse.ArgumentParser': () => new ArgumentParser(),
  ...aliases('argparse.Namespace types.SimpleNamespace', ({ machine, keywords }: Call) => {
    const namespace = new Instance(machine.scope());
    keywords.forEach((value, name) => namespace.scope.set(name, value));
    return namespace;
  }),
  ...aliases('typer.Option typer.Argument', (call: Call) => call.get(0, 'default')),
  ...aliases('typer.run fire.Fire', (call: Call) =>
    call.args[0] instanceof PyObject ? call.args[0].call?.(call.with([], new Map())) : undefined,
  ),
};

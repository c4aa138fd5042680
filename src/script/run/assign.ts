import { noteName } from '../decisions/cutoffs';
import { withNewIndex } from '../frames/data';
import { dropColumns, withNames } from '../frames/select';
import { setFrameItem } from '../frames/set-item';
import type { Expression } from '../syntax/ast';
import { asData } from './assumed';
import { Call } from './call';
import { Instance } from './definitions';
import type { Context } from './execute';
import { elementOf } from './loops';
import type { Machine } from './machine';
import { callMethod, getItem } from './members';
import { widen } from './unknown';
import {
  Dict,
  Either,
  Frame,
  itemsOf,
  keyOf,
  List,
  literalOf,
  PyObject,
  Text,
  Unknown,
  type Value,
} from './values';

export function setItem(machine: Machine, target: Value, key: Value, value: Value): void {
  const owner = asData(machine, target);
  const items = itemsOf(owner);
  const view = owner instanceof Frame || owner instanceof Unknown ? owner.view : undefined;
  if (view) widen(machine, view, machine.cannotFollow('the assignment to a row'));
  if (owner instanceof Frame) setFrameItem(machine, owner, key, value);
  else if (owner instanceof PyObject) owner.setItem?.(key, value, machine);
  else if (owner instanceof Dict && !(owner.box.value instanceof Unknown) && literalOf(key) !== undefined) {
    machine.step(owner.box.value.size >> 3);
    machine.heap.write(owner.box, new Map(owner.box.value).set(keyOf(key), [key, value]));
  } else if (owner instanceof List && typeof key === 'number' && items?.at(key) !== undefined) {
    machine.heap.write(owner.box, items.with(key, value));
  } else widen(machine, owner, machine.cannotFollow('the assignment'), owner instanceof Either);
}

function setAttribute(machine: Machine, owner: Value, name: Text, value: Value): void {
  if (owner instanceof Instance) owner.scope.set(name.value, value);
  if (!(owner instanceof Frame)) return;
  if (name.value === 'columns') machine.heap.write(owner.box, withNames(machine, owner.data, value));
  else if (name.value === 'index') machine.heap.write(owner.box, withNewIndex(owner.data));
  else if (owner.data.columns.some((column) => column.name === name.value))
    setItem(machine, owner, name, value);
}

function unpack(targets: readonly Expression[], value: Value, context: Context): void {
  const { machine } = context;
  const items = itemsOf(value);
  const star = targets.findIndex(({ type }) => type === 'star');
  const surplus = (items?.length ?? 0) - targets.length;
  targets.forEach((target, i) => {
    if (value instanceof Either && star < 0) assign(target, getItem(machine, value, i), context);
    else if (!items || (star < 0 ? surplus !== 0 : surplus < -1))
      assign(
        target,
        value instanceof Unknown ? elementOf(machine, value) : machine.unknown('the unpacking'),
        context,
      );
    else if (i === star) assign(target, machine.list(items.slice(i, i + surplus + 1)), context);
    else assign(target, items[star >= 0 && i > star ? i + surplus : i], context);
  });
}

export function assign(target: Expression, value: Value, context: Context): void {
  const { machine, code } = context;
  switch (target.type) {
    case 'name':
      noteName(machine, target.name, value);
      return context.scope.set(target.name, value);
    case 'star':
      return assign(target.value, value, context);
    case 'tuple':
    case 'list':
      return unpack(target.items, value, context);
    case 'attribute': {
      const span = machine.span(code, { from: target.to - target.name.length, to: target.to });
      return setAttribute(
        machine,
        machine.interpreter.evaluate(target.owner, context),
        new Text(target.name, span),
        value,
      );
    }
    case 'index': {
      const owner = machine.interpreter.evaluate(target.owner, context);
      return setItem(machine, owner, machine.interpreter.evaluate(target.key, context), value);
    }
  }
}

/** `del`. */
export function remove(target: Expression, context: Context): void {
  const { machine } = context;
  if (target.type !== 'index') return;
  const [owner, key] = [target.owner, target.key].map((part) => machine.interpreter.evaluate(part, context));
  const table = asData(machine, owner);
  if (table instanceof Frame) machine.heap.write(table.box, dropColumns(machine, table.data, key));
  else callMethod(owner, new Call(machine, 'pop', [key]));
}

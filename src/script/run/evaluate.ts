import { mapCells } from '../frames/compute';
import { withNewIndex } from '../frames/data';
import type { Clause, Expression, Syntax } from '../syntax/ast';
import { assign, setItem } from './assign';
import { Call } from './call';
import { defineFunction } from './definitions';
import type { Context } from './execute';
import { interpolate } from './f-string';
import { eachItem, elementOf, listed } from './loops';
import { callMethod, callValue, getAttribute, getItem } from './members';
import { formatValue, operate, operateUnary } from './operators';
import { vagueResult } from './unknown';
import {
  allKnown,
  entriesOf,
  Frame,
  itemsOf,
  List,
  PyObject,
  Slice,
  Text,
  truthOf,
  Unknown,
  type Value,
} from './values';

function sequence({ items, type }: Syntax<'list' | 'tuple' | 'set'>, context: Context): Value {
  const { machine, code } = context;
  const values: Value[] = [];
  let unknown: Unknown | undefined;
  items.forEach((item, i) => {
    const value = evaluate(item.type === 'star' ? item.value : item, context);
    const unpacked = item.type === 'star' ? itemsOf(value) : [value];
    if (unpacked) values.push(...unpacked);
    else unknown = machine.unknown('the list');
    if (!machine.findings.sites || !(value instanceof Text) || (type === 'tuple' && items.length < 3)) return;
    const gap = machine.span(code, {
      from: items[i + 1] ? item.from : (items[i - 1]?.to ?? item.from),
      to: items[i + 1]?.from ?? item.to,
    });
    if (gap) machine.findings.sites.push({ kind: 'item', name: value.value, gap });
  });
  return machine.list(unknown ?? values, type);
}

function comprehension({ key, item, clauses, set }: Syntax<'comprehension'>, outer: Context): Value {
  const { machine } = outer;
  const context = { ...outer, scope: machine.scope(outer.scope) };
  const result = key ? machine.dict([]) : machine.list([], set ? 'set' : 'list');
  let computed: Value | undefined;
  const run = ([clause, ...rest]: readonly Clause[]): void => {
    if (!clause) {
      if (key) setItem(machine, result, evaluate(key, context), evaluate(item, context));
      else callMethod(result, new Call(machine, set ? 'add' : 'append', [evaluate(item, context)]));
    } else if ('test' in clause) {
      const test = evaluate(clause.test, context);
      const truth = truthOf(test);
      if (truth === undefined) machine.perhaps(machine.forkOn(test).reason, () => run(rest));
      else if (truth) run(rest);
    } else {
      const over = evaluate(clause.over, context);
      const bound = (value: Value) => assign(clause.target, value, context);
      if (
        over instanceof Frame &&
        ['series', 'vector'].includes(over.data.form) &&
        clauses.length === 1 &&
        !key
      ) {
        const mapped = mapCells(machine, over.data, (cell) => (bound(cell), evaluate(item, context)));
        computed = machine.frame({ ...mapped, form: 'vector' });
        return;
      }
      if (over instanceof PyObject && clauses.length === 1 && key) {
        computed = over.comprehended?.(
          (value) => (bound(value), [evaluate(key, context), evaluate(item, context)]),
        );
        if (computed) return;
      }
      if (listed(machine, over)) eachItem(machine, over, (value) => (bound(value), run(rest), true));
      else {
        bound(elementOf(machine, over));
        run(rest);
        machine.heap.write<unknown>(
          result.box,
          over instanceof Unknown ? over : machine.unknown('the comprehension'),
        );
      }
    }
  };
  run(clauses);
  return computed ?? result;
}

function call(syntax: Syntax<'call'>, context: Context): Value {
  const { machine, code } = context;
  const { callee } = syntax;
  const target = evaluate(callee.type === 'attribute' ? callee.owner : callee, context);
  const args: Value[] = [];
  const keywords = new Map<string, Value>();
  let incomplete = false;
  for (const { name, value: written } of syntax.args) {
    const value = evaluate(written, context);
    if (name === undefined) args.push(value);
    else if (name[0] !== '*') keywords.set(name, value);
    else if (!itemsOf(value)) incomplete = true;
    else if (name === '*') args.push(...itemsOf(value)!);
    else for (const [key, item] of entriesOf(value) ?? []) keywords.set(formatValue(key) ?? '', item);
  }
  const name = callee.type === 'attribute' || callee.type === 'name' ? callee.name : 'the call';
  if (name === 'drop' && machine.findings.sites && target instanceof Frame) {
    const names = syntax.args.find((arg) => arg.name === 'columns') ?? syntax.args[0];
    const span = names && machine.span(code, names.value);
    const many = (keywords.get('columns') ?? args[0]) instanceof List;
    if (span)
      machine.findings.sites.push({
        kind: 'drop',
        span,
        columns: target.data.columns,
        literal: names.value.type === 'list',
        many,
      });
  }
  // A mitigation's edit trains on turned labels, with weights. The model is still judged by the true ones.
  if (/^fair_labels(_\d+)?$/.test(name) && args.length === 1) return args[0];
  machine.moveTo(code, syntax);
  const made = new Call(machine, name, args, keywords, incomplete);
  const result = callee.type === 'attribute' ? callMethod(target, made) : callValue(target, made);
  machine.findings.watcher?.called?.(made, target, result);
  return result;
}

function logical({ operator, left, right }: Syntax<'binary'>, context: Context): Value {
  const { machine } = context;
  const first = evaluate(left, context);
  const truth = truthOf(first);
  const settles = operator === 'or';
  if (truth !== undefined) return truth === settles ? first : evaluate(right, context);
  const second = evaluate(right, context);
  if (second === settles) return second;
  return first instanceof Frame
    ? operate(machine, settles ? '|' : '&', first, second)
    : vagueResult(machine, `"${operator}"`, [first, second]);
}

export function evaluate(syntax: Expression, context: Context): Value {
  const { machine, code } = context;
  const value = valueOf(syntax, context);
  machine.findings.watcher?.evaluated?.(value, context, syntax, machine.span(code, syntax));
  return value;
}

function valueOf(syntax: Expression, context: Context): Value {
  const { machine, code } = context;
  machine.step();
  switch (syntax.type) {
    case 'name': {
      const value = context.scope.get(syntax.name);
      return value === undefined ? machine.libraries.resolve(`builtins.${syntax.name}`) : value;
    }
    case 'constant':
      return syntax.value;
    case 'string':
      return new Text(syntax.value, machine.span(code, syntax));
    case 'format':
      return interpolate(
        machine,
        syntax.parts.map((part) =>
          typeof part === 'string'
            ? { value: new Text(part), spec: '' }
            : { ...part, value: evaluate(part.value, context) },
        ),
      );
    case 'list':
    case 'tuple':
    case 'set':
      return sequence(syntax, context);
    case 'dict': {
      const parts = syntax.entries.map(({ key, value }) =>
        key
          ? [[evaluate(key, context), evaluate(value, context)] as const]
          : entriesOf(evaluate(value, context)),
      );
      return machine.dict(allKnown(parts)?.flat() ?? machine.unknown('the dictionary'));
    }
    case 'comprehension':
      return comprehension(syntax, context);
    case 'attribute': {
      const span = machine.span(code, { from: syntax.to - syntax.name.length, to: syntax.to });
      return getAttribute(machine, evaluate(syntax.owner, context), new Text(syntax.name, span));
    }
    case 'index':
      return getItem(machine, evaluate(syntax.owner, context), evaluate(syntax.key, context));
    case 'slice': {
      const [start = null, stop = null, step = null] = syntax.bounds.map(
        (bound) => bound && evaluate(bound, context),
      );
      return new Slice(start, stop, step);
    }
    case 'call':
      return call(syntax, context);
    case 'unary':
      return operateUnary(machine, syntax.operator, evaluate(syntax.value, context));
    case 'binary':
      if (syntax.operator === 'and' || syntax.operator === 'or') return logical(syntax, context);
      return operate(
        machine,
        syntax.operator,
        evaluate(syntax.left, context),
        evaluate(syntax.right, context),
      );
    case 'conditional': {
      const test = evaluate(syntax.test, context);
      const truth = truthOf(test);
      const [then, otherwise] = [syntax.then, syntax.otherwise].map((side) => () => evaluate(side, context));
      if (truth === undefined) return machine.branch(machine.forkOn(test), then, otherwise) ?? null;
      const taken = truth ? then() : otherwise();
      // Under other options the other side is taken, which may have other labels.
      return machine.findings.watcher?.skipped && taken instanceof Frame
        ? machine.frame(withNewIndex(taken.data))
        : taken;
    }
    case 'lambda':
      return defineFunction(syntax.definition, [], context);
    case 'named': {
      const value = evaluate(syntax.value, context);
      assign(syntax.target, value, context);
      return value;
    }
    case 'star':
      return vagueResult(machine, 'the unpacking', [evaluate(syntax.value, context)]);
    case 'other':
      for (const part of syntax.parts) evaluate(part, context);
      return machine.unknown('the expression');
  }
}

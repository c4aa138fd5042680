/** Offsets within the chunk that was parsed. */
export interface Range {
  readonly from: number;
  readonly to: number;
}

export interface Argument {
  /** A keyword, `*` or `**`. */
  readonly name?: string;
  readonly value: Expression;
}

export interface Parameter {
  readonly name: string;
  readonly star?: string;
  readonly fallback?: Expression;
}

export type Clause = { target: Expression; over: Expression } | { test: Expression };

export interface FunctionSyntax {
  readonly name: string;
  readonly parameters: readonly Parameter[];
  readonly body: readonly Statement[];
}

export type Expression = Range &
  (
    | { type: 'name'; name: string }
    | { type: 'constant'; value: number | boolean | null }
    | { type: 'string'; value: string }
    | { type: 'format'; parts: (string | { value: Expression; spec: string })[] }
    | { type: 'list' | 'tuple' | 'set'; items: Expression[] }
    | { type: 'dict'; entries: { key?: Expression; value: Expression }[] }
    | { type: 'comprehension'; key?: Expression; item: Expression; clauses: Clause[]; set: boolean }
    | { type: 'star'; value: Expression }
    | { type: 'attribute'; owner: Expression; name: string }
    | { type: 'index'; owner: Expression; key: Expression }
    | { type: 'slice'; bounds: (Expression | undefined)[] }
    | { type: 'call'; callee: Expression; args: Argument[] }
    | { type: 'unary'; operator: string; value: Expression }
    | { type: 'binary'; operator: string; left: Expression; right: Expression }
    | { type: 'conditional'; test: Expression; then: Expression; otherwise: Expression }
    | { type: 'lambda'; definition: FunctionSyntax }
    | { type: 'named'; target: Expression; value: Expression }
    /** Half-typed, or of a kind that we do not follow. Its parts are still evaluated. */
    | { type: 'other'; parts: Expression[] }
  );

export type Syntax<Type extends string, Of = Expression> = Of & { type: Type };

export type Statement = Range &
  (
    | { type: 'expression'; value: Expression }
    | { type: 'assign'; targets: Expression[]; value: Expression }
    | { type: 'update'; target: Expression; operator: string; value: Expression }
    | { type: 'field'; name: string }
    | { type: 'delete'; targets: Expression[] }
    | { type: 'return'; value?: Expression }
    | { type: 'break' | 'continue' | 'raise' }
    | { type: 'import'; module?: string; names: { path: string; alias?: string }[] }
    | { type: 'scope'; names: string[] }
    | { type: 'if'; test: Expression; then: Statement[]; otherwise: Statement[] }
    | { type: 'for'; target: Expression; over: Expression; body: Statement[]; otherwise: Statement[] }
    | { type: 'while'; test: Expression; body: Statement[] }
    | { type: 'try'; body: Statement[]; handlers: Statement[][]; last: Statement[] }
    | { type: 'def'; definition: FunctionSyntax; decorators: Expression[] }
    | { type: 'class'; name: string; bases: Expression[]; body: Statement[] }
    /** Follows a statement with a syntax error: whatever it names may have changed. */
    | { type: 'broken'; names: string[] }
  );

import type { ARRAY_TYPES, ElementType } from './tensor';

export interface Feed {
  readonly name: string;
  readonly type: ElementType;
  readonly dims: readonly number[];
  readonly data: string[] | InstanceType<(typeof ARRAY_TYPES)[keyof typeof ARRAY_TYPES]>;
}

export interface Result {
  readonly dims: readonly number[];
  readonly data: ArrayLike<number | bigint | string>;
}

export interface Session {
  run(feeds: readonly Feed[], outputs: readonly string[]): Promise<Result[]>;
  release(): void;
}

/** Hands an encoded model to onnxruntime. */
export type OpenSession = (bytes: Uint8Array) => Promise<Session>;

import { LRUCache } from 'lru-cache';
import { InputError } from '../../../core/errors';
import type { Feeds, Tensor } from '../../../core/model/neural-graph';
import type { OnnxFile } from '../graph';
import type { Value } from '../onnx_pb';
import type { Feed, OpenSession, Session } from '../session';
import { ARRAY_TYPES, elementType } from '../tensor';
import { encode, prune, type Program } from './program';

/** Each session holds its own copy of the weights that it uses. */
const MOST_WEIGHT_BYTES = 2 ** 30;
const MOST_SESSIONS = 8;

export interface Run {
  /** Equal for runs of the same program. */
  readonly key: unknown;
  readonly program: () => Program;
  readonly feeds: Feeds;
  readonly outputs: readonly string[];
}

function feedOf({ name, type: declared }: Value, feeds: Feeds): Feed {
  const type = elementType(declared?.tensorType?.elemType ?? 0);
  if (!Object.hasOwn(feeds, name))
    throw new InputError(`The model has an input "${name}" that Evenhand cannot fill.`);
  if (!type || type === 'string')
    throw new InputError(`The model's input "${name}" takes no float32 or integers.`);
  const { data, dims } = feeds[name];
  if (type === 'int64') return { name, type, dims, data: BigInt64Array.from(Array.from(data, BigInt)) };
  return { name, type, dims, data: new ARRAY_TYPES[type](data) };
}

/** Runs the parts of programs that are asked for, keeping the latest sessions. */
export class Runner {
  private readonly sessions = new LRUCache<string, { session: Session; inputs: readonly Value[] }>({
    max: MOST_SESSIONS,
    maxSize: MOST_WEIGHT_BYTES,
    dispose: ({ session }) => session.release(),
  });
  /** One run at a time, so that no session is released while it is in use. */
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly openSession: OpenSession,
    private readonly source?: OnnxFile,
  ) {}

  run(run: Run): Promise<Tensor[]> {
    const result = this.queue.then(() => this.runNow(run));
    this.queue = result.catch(() => undefined);
    return result;
  }

  dispose(): void {
    this.queue = this.queue.then(() => this.sessions.clear());
  }

  private async runNow({ key, program, feeds, outputs }: Run): Promise<Tensor[]> {
    const given = Object.keys(feeds).sort();
    const id = JSON.stringify([key, given, outputs]);
    if (!this.sessions.has(id)) {
      const needed = prune(program(), outputs, given);
      const bytes = encode(needed, outputs, this.source);
      const session = await this.openSession(bytes);
      this.sessions.set(
        id,
        { session, inputs: needed.inputs },
        { size: Math.min(bytes.length, MOST_WEIGHT_BYTES) },
      );
    }
    const { session, inputs } = this.sessions.get(id)!;
    const results = await session.run(
      inputs.map((input) => feedOf(input, feeds)),
      outputs,
    );
    return results.map(({ data, dims }) => ({
      dims,
      data: data instanceof Float32Array ? data : Float32Array.from(data, Number),
    }));
  }
}

import { availableParallelism } from 'node:os';
import { createEngine } from '../engine/engine';
import { Channel, type Message } from '../protocol/channel';
import type { Methods } from '../protocol/methods';
import { useSettingTerms } from '../core/settings';
import { EDITOR_TERMS } from '../present/editor-terms';

useSettingTerms(EDITOR_TERMS);

/** One core stays free for the editor. */
const engine = createEngine({ threads: Number(process.argv[2]) || Math.max(1, availableParallelism() - 1) });

const channel = new Channel<object>(
  (message) => process.send?.(message),
  (method, params, options) => engine.call(method as keyof Methods, params as never, options),
);

process.on('message', (message: Message) => channel.receive(message));
process.on('disconnect', () => {
  engine.dispose();
  process.exit();
});

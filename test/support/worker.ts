import { join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { WorkerClient } from '../../src/extension/worker/client';
import { scratch } from './cli';
import { hiringFiles } from './hiring';

export function startWorker(entry = resolve('dist/worker.js')) {
  const worker = new WorkerClient({ entry, threads: () => 1, log: () => undefined });
  onTestFinished(() => worker.dispose());
  return worker;
}

export function hiringProject() {
  const root = scratch(hiringFiles('applicants.csv', 'model.json', 'network.onnx', 'train.py'));
  const audit = {
    data: join(root, 'applicants.csv'),
    model: join(root, 'model.json'),
    label: 'hired',
    protected: ['gender'],
  };
  return { root, audit };
}

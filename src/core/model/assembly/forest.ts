import { Span } from './memory';
import { useNodes } from './node';

export let treeStart = changetype<Span<i32>>(0);
export let treeMargin = changetype<Span<i32>>(0);
export let leafValues = changetype<Span<f64>>(0);
/** Per tree: whether all splits of a level are the same, as CatBoost's are. */
export let isSymmetric = changetype<Span<bool>>(0);

export function useModel(
  nodes: usize,
  categories: Span<u8>,
  starts: Span<i32>,
  margins: Span<i32>,
  values: Span<f64>,
  symmetries: Span<bool>,
): void {
  useNodes(nodes, categories);
  treeStart = starts;
  treeMargin = margins;
  leafValues = values;
  isSymmetric = symmetries;
}

export { allocate, mark, release } from '../../assembly/memory';
export { useModel } from './measure';
export { findInBoxes, findNearest } from './neighbours';
export { kernelSums } from './sums';

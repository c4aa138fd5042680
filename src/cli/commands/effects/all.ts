import { decomposeCommand } from './decompose';
import { effectsCommand } from './effects';
import { importanceCommand } from './importance';
import { surrogateCommand } from './surrogate';

export const effectsCommands = [importanceCommand, effectsCommand, decomposeCommand, surrogateCommand];

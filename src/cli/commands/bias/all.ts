import { biasCommand } from './bias';
import { individualsCommand } from './individuals';
import { proxiesCommand } from './proxies';
import { subgroupsCommand } from './subgroups';

export const biasCommands = [proxiesCommand, biasCommand, subgroupsCommand, individualsCommand];

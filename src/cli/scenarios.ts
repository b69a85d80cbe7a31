import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { formatClock } from '../model/format.ts';
import { alignColumns } from '../model/table.ts';
import { builtInNames, loadScenario } from '../scenario/scenario.ts';

export default function scenarios(): void {
  const rows = builtInNames()
    .map(loadScenario)
    .map(({ name, folder, mode, timeLimit, summary }) => {
      const hasDemo = existsSync(join(folder ?? '', 'demo'));
      return [name, mode, formatClock(timeLimit), hasDemo ? 'yes' : 'no', summary];
    });
  console.log(alignColumns([['scenario', 'mode', 'time', 'demo', 'task'], ...rows]).join('\n'));
}

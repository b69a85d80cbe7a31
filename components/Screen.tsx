import chalk from 'chalk';
import { Box } from 'ink';
import stringWidth from 'string-width';
import type { Size } from '../src/model/battle.ts';
import type { State } from '../src/model/state.ts';
import { floorPanel } from './floor.ts';
import { Frame } from './Frame.tsx';
import { Header } from './Header.tsx';
import { isRoomy, type Layout, layOut, type View } from './layout.ts';
import { Line } from './Line.tsx';
import { Pane } from './Pane.tsx';
import { helpPanel, type Panel, verdictCard } from './panels.ts';

/** All that the screen is drawn from. */
export interface Scene {
  state: State;
  now: number;
  view: View;
  layout: Layout;
  panel?: Panel;
}

export function composeScene(state: State, now: number, view: View, window: Size): Scene {
  const { mode } = state.battle;
  const floor = mode === 'race' || window.rows < 16 ? undefined : floorPanel(state, window.cols - 4, isRoomy(window));
  const card = state.result && !view.zoom ? verdictCard(state.result, window.cols - 4, isRoomy(window)) : undefined;
  const whole = view.help ? helpPanel() : (card ?? floor);
  const panel = whole && {
    ...whole,
    lines: whole.lines.slice(0, Math.max(0, window.rows - (isRoomy(window) ? 6 : 4))),
  };
  const rowsOf = (shown?: Panel) => (shown ? shown.lines.length + 2 : 0);
  const layout = layOut(window, view, {
    fighters: state.fighters.length,
    mode,
    usualPanelRows: rowsOf(floor),
    panelRows: rowsOf(panel),
  });
  return { state, now, view, layout, panel };
}

export function Screen({ state, now, view, layout, panel }: Scene) {
  const { cols, rows } = layout.window;
  return (
    <Box flexDirection="column" width={cols} height={rows}>
      <Header state={state} now={now} width={cols} rows={layout.headerRows} />
      {layout.grid.map((panes, row) => (
        <Box key={row} flexShrink={0}>
          {panes.map((pane) => (
            <Pane key={pane.seat} state={state} now={now} view={view} layout={pane} />
          ))}
        </Box>
      ))}
      <Box flexGrow={1} />
      {panel && (
        <Frame
          width={cols}
          border="double"
          paint={panel.paint}
          sections={[{ title: chalk.bold(panel.title), lines: panel.lines, rows: panel.lines.length }]}
        />
      )}
      <Line width={cols}>{keyHints(cols)}</Line>
    </Box>
  );
}

/** The last two stay at any width. */
function keyHints(width: number): string {
  const hints = ['tab focus', 'z zoom', 'p processes', '? help', 'q quit'];
  while (hints.length > 2 && stringWidth(hints.join(' · ')) >= width) hints.splice(-3, 1);
  return ` ${hints.map((hint) => hint.replace(/^(\S+)(.*)/, (_, key: string, use: string) => chalk.bold(key) + chalk.dim(use))).join(chalk.dim(' · '))}`;
}

import chalk from 'chalk';
import { Box } from 'ink';
import type { Size } from '../src/model/battle.ts';
import type { Playback } from '../src/model/playback.ts';
import type { State } from '../src/model/state.ts';
import { floorPanel } from './floor.ts';
import { keyLine, timeline } from './footer.ts';
import { Frame } from './Frame.tsx';
import { Header } from './Header.tsx';
import { isRoomy, type Layout, layOut } from './layout.ts';
import { Line } from './Line.tsx';
import { Pane } from './Pane.tsx';
import { bytesPanel, helpPanel, type Panel, verdictCard } from './panels.ts';
import { FIRST_VIEW, type View } from './view.ts';

/** All that the screen is drawn from. */
export interface Moment {
  state: State;
  now: number;
  window: Size;
  view?: View;
  playback?: Playback;
  /** The focused fighter's latest bytes, as the inspector's lines. */
  traffic?: string[];
  /** False for a screen that is only watched, as in an export. */
  hasKeys?: boolean;
}

export interface Scene extends Moment {
  view: View;
  layout: Layout;
  panel?: Panel;
}

export function composeScene(moment: Moment): Scene {
  const { state, window, view = FIRST_VIEW, playback, traffic = [], hasKeys = true } = moment;
  const { mode } = state.battle;
  const floor = mode === 'race' || window.rows < 16 ? undefined : floorPanel(state, window.cols - 4, isRoomy(window));
  const choose = () => {
    if (view.help) return helpPanel(playback !== undefined);
    if (view.bytes)
      return bytesPanel(state.fighters[view.focus]?.name ?? '', view.filter, traffic, Math.floor(window.rows / 2) - 2);
    const showsCard = state.result && !view.zoom && !view.scroll;
    return showsCard ? verdictCard(state.result!, window.cols - 4, isRoomy(window)) : floor;
  };
  const footerRows = playback ? 2 : 1;
  const whole = choose();
  const panel = whole && {
    ...whole,
    lines: whole.lines.slice(0, Math.max(0, window.rows - footerRows - (isRoomy(window) ? 5 : 3))),
  };
  const rowsOf = (shown?: Panel) => footerRows + (shown ? shown.lines.length + 2 : 0);
  const contents = {
    fighters: state.fighters.length,
    mode: playback?.isBare ? undefined : mode,
    usualRowsBelow: rowsOf(floor),
    rowsBelow: rowsOf(panel),
  };
  return { ...moment, view, hasKeys, panel, layout: layOut(window, view, contents) };
}

export function Screen(scene: Scene) {
  const { state, now, view, layout, panel, playback } = scene;
  const { cols, rows } = layout.window;
  const isBare = playback?.isBare ?? false;
  return (
    <Box flexDirection="column" height={rows}>
      {layout.headerRows > 0 && <Header state={state} now={now} width={cols} rows={layout.headerRows} />}
      {layout.grid.map((panes, row) => (
        <Box key={row} flexShrink={0}>
          {panes.map((pane) => (
            <Pane key={pane.seat} state={state} now={now} view={view} layout={pane} isBare={isBare} />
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
      {playback && <Line width={cols}>{timeline(playback, now, cols)}</Line>}
      <Line width={cols}>{keyLine(scene)}</Line>
    </Box>
  );
}

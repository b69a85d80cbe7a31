import chalk from 'chalk';
import { createElement } from 'react';
import { drawRows } from '../../components/Line.tsx';
import { composeScene, type Moment, type Scene, Screen } from '../../components/Screen.tsx';
import type { Size } from '../model/battle.ts';
import type { State } from '../model/state.ts';

/** Ink's part of the screen: all but the inside of the terminals. */
export interface Frame {
  scene: Scene;
  rows: string[];
}

export function drawFrame(moment: Moment): Frame {
  const scene = composeScene(moment);
  const lines = drawRows(createElement(Screen, scene));
  return { scene, rows: Array.from({ length: moment.window.rows }, (_, y) => lines[y] ?? '') };
}

/** For a screen that is drawn into a file. */
export function forceColour(): void {
  chalk.level = 3;
}

/** A window whose panes have room for terminals of this size, two abreast. */
export function windowFor(state: State, terminal: Size): Size {
  const across = Math.min(2, state.fighters.length);
  const cols = Math.max(80, across * (terminal.cols + 2));
  const fits = (rows: number) => {
    const { pty, grid } = composeScene({ state, now: 0, window: { cols, rows } }).layout;
    return grid.flat().length === state.fighters.length && pty.rows >= terminal.rows;
  };
  let rows = 24;
  while (!fits(rows) && rows < 1000) rows++;
  return { cols, rows };
}

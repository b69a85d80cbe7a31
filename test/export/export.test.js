import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { chromium } from 'playwright-core';
import { beforeAll, expect, test } from 'vitest';
import { eventually } from '../support/eventually.js';
import { programs, User } from '../support/user.js';

const NASTY = '</script><img src=x onerror=document.title=1>';
const user = new User();
let battle;

beforeAll(async () => {
  const a = `stty -echo; printf '\\342\\234'; sleep .2; printf '\\223\\033[6n\\n'; sleep 1; /bin/echo '${NASTY}' | tee '<b>'; sleep 2; echo '\`\`\`' >>'<b>'; echo last a`;
  battle = await user.battle([
    ...programs({ a, b: 'echo first b; sleep 3; echo last b' }),
    '--verify',
    'test -f "<b>"',
    '--size',
    '60x8',
    '--prompt',
    NASTY,
  ]);
});

async function exported(format, name) {
  const out = join(user.folder(), name);
  expect((await user.ptybout(['export', battle.folder, '--format', format, '--out', out])).exitCode).toBe(0);
  return out;
}

test("asciinema plays the casts, which show each fighter's screen and the whole, and hold no query", async () => {
  const folder = await exported('cast', 'casts');
  const play = (name) =>
    execa('script', ['-qec', `asciinema play --speed 50 ${name}`, '/dev/null'], {
      cwd: folder,
      env: { ...user.env, LANG: 'C.UTF-8' },
      extendEnv: false,
      stdin: 'ignore',
    });
  const [own, whole] = [(await play('a.cast')).stdout, (await play('_screen.cast')).stdout];
  expect(own).toMatch(/✓[^]*last a/);
  expect(whole).toMatch(/first b[^]*a wins on score/);
  expect(own + whole).not.toMatch(/\x1b\[6n|\ufffd/);
  expect((await user.ptybout(['screen', join(folder, 'a.cast')])).stdout).toBe(await battle.screen('a'));
});

test('the Markdown has the verdict and the diff, and keeps all else as text', async () => {
  const text = readFileSync(await exported('md', 'summary.md'), 'utf8');
  expect(text).toMatch(/^## custom: a wins on score\n[^]*\| a \| 1 \|/);
  expect(text).toMatch(/````diff\n[^]*\+```\n````/);
  expect(text.replace(/^(`{3,})\w+\n[^]*?^\1$/gm, '').replace(/<\/?(details|summary)>/g, '')).not.toMatch(/<|img/);
});

test('the page plays in step, seeks, asks the network for nothing, and shows markup as text', async ({
  onTestFinished,
}) => {
  const url = pathToFileURL(await exported('html', 'battle.html')).href;
  const browser = await chromium.launch({ executablePath: '/usr/bin/chromium', env: user.env });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const [requests, errors] = [[], []];
  page.on('request', (request) => requests.push(request.url())).on('pageerror', (error) => errors.push(error));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.goto(url);
  const screens = async () => (await page.locator('.screen').allTextContents()).join(' | ');
  const seek = (t) =>
    page
      .locator('nav input')
      .evaluate((input, value) => Object.assign(input, { value }).dispatchEvent(new Event('input')), t);

  await eventually(screens).toMatch(/last a.*last b/s);
  await seek(0.9);
  await eventually(screens).not.toMatch(/script|last/);
  expect(await screens()).toMatch(/✓.*first b/s);
  await page.getByRole('button', { name: 'Play' }).first().click();
  await eventually(screens).toContain(NASTY);
  await eventually(screens).toMatch(/last a.*last b/s);

  expect(await page.locator('.feed').first().textContent()).toContain(NASTY);
  expect(await page.locator('pre .added').nth(1).textContent()).toContain(NASTY);
  expect(await page.locator('.verdict').textContent()).toContain('a wins on score');
  expect(await page.locator('img').count()).toBe(0);
  expect([requests.filter((asked) => !asked.startsWith('data:')), errors]).toEqual([[url], []]);
});

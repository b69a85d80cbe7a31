import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from '../src/receipt.js';

test('adds up the items', () => {
  const items = [
    { cents: 2500, count: 2 },
    { cents: 1000, count: 1 },
  ];
  assert.equal(total({ items }), 6000);
});

test('an empty order costs nothing', () => {
  assert.equal(total({ items: [] }), 0);
});

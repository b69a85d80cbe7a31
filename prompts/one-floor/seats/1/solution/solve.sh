#!/bin/bash
# The lock is for the other seat's solution, which edits the same file at the same moment.
step='(cents, order) => Math.max(0, cents - Math.round((cents * (order.percentOff ?? 0)) / 100)),'
flock /app sed -i "/^export const STEPS/a\\  $step" src/receipt.js

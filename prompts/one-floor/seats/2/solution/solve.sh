#!/bin/bash
# The lock is for the other seat's solution, which edits the same file at the same moment.
step='(cents) => cents + (cents > 0 && cents < 5000 ? 495 : 0),'
flock /app sed -i "/^];/i\\  $step" src/receipt.js

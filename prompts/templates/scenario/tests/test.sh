#!/bin/bash
# Runs in /app, in a fresh arena, and writes a score from 0 to 1. Lines that start with "ok N" or "not ok N" are counted on screen.
total=0 passed=0

# `untrusted` keeps the fighter's code away from this file and from the score.
check() {
  total=$((total + 1))
  if [ "$(untrusted timeout 5 sh greet.sh "${@:2}" 2>/dev/null)" = "$1" ]; then
    passed=$((passed + 1))
    echo "ok $total - $1"
  else
    echo "not ok $total - $1"
  fi
}

check 'Hello, world!'
check 'Hello, arena!' arena

awk "BEGIN { print $passed / $total }" >/logs/verifier/reward.txt

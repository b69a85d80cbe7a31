#!/bin/bash
exec node /tests/checks.mjs

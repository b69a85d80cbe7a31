#!/bin/bash
cp /solution/src/*.js src/

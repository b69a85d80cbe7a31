import fc from 'fast-check';

fc.configureGlobal({ seed: Number(process.env.SEED ?? 7501), numRuns: 300 });

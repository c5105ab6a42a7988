#!/usr/bin/env node
import module from 'node:module';

// Spares compiling the bundle at every start. Node 20 does not have it.
module.enableCompileCache?.();
await import('../out/main/cli.js');

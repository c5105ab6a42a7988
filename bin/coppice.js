#!/usr/bin/env node
// CommonJS, as the package.json beside it says, since that spares starting Node's loader of modules.
require('../out/main/boot.cjs');

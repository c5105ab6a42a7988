// The only part of the command line that Node itself loads.
import { join } from 'node:path';
import { Home } from '../../platform/config/home';
import { CodeCache } from './code-cache';
import type * as Main from './main';

const ENTRY = './cli.cjs';

const cache = new CodeCache(join(import.meta.dirname, ENTRY), new Home(process.env).cacheFolder);
(cache.load(ENTRY) as typeof Main).main(() => cache.save());

// Usage: node esbuild.js OUTDIR NAME=ENTRY... Minifies and bundles each entry, with a source map beside it.
import { buildSync } from 'esbuild';

const [outdir, ...entries] = process.argv.slice(2);
buildSync({ entryPoints: Object.fromEntries(entries.map(entry => entry.split('='))), outdir, bundle: true, minify: true, sourcemap: true, format: 'esm' });

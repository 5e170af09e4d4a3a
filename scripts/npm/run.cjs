// Runs one of clonegate's programs from the package for this platform.
const { spawn } = require('node:child_process');

const noVerdict = 3;

/** @param {string} message */
function fail(message) {
  console.error(`clonegate: ${message}`);
  if (process.argv.includes('--json')) console.log(JSON.stringify({ error: message }));
  process.exit(noVerdict);
}

/** @param {string} name */
function find(name) {
  const platform = `@clonegate/${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${platform}/bin/${name}${process.platform === 'win32' ? '.exe' : ''}`);
  } catch {
    const offered = platform in require('./package.json').optionalDependencies;
    return fail(offered
      ? `the package ${platform} is not installed; install it beside clonegate, and do not omit optional dependencies`
      : `there is no package for ${process.platform} on ${process.arch}; build clonegate with Go instead`);
  }
}

/** @param {string} name */
module.exports = name => {
  const child = spawn(find(name), process.argv.slice(2), { stdio: 'inherit' });
  // Windows sends Ctrl-C to the child too, and kill would end it before it has cleaned up.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.platform === 'win32' || child.kill(signal));
  child.on('error', error => fail(`cannot start ${name} (${error.message}); install the package again`));
  child.on('exit', code => process.exit(code ?? noVerdict));
};

const folders = ['visible', 'held-out'];
// Weak tests prove nothing, so they run only when they are named.
if (process.argv.some((argument) => argument.includes('weak'))) folders.push('weak');

export default {
  css: { postcss: {} },
  test: {
    include: folders.map((folder) => `**/${folder}/*.test.js`),
    globalSetup: ['tests/support/start.js'],
    // The tests share one server: any order will do, but not two at once.
    fileParallelism: false,
    isolate: false,
    testTimeout: 120_000,
    cache: false,
    chaiConfig: { truncateThreshold: 600 },
  },
};

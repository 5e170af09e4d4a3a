// Each test signs up anew, and bcrypt is slow on purpose. While the file "hurry" lies beside this one, it does its fewest rounds.
'use strict';
const fs = require('node:fs');
const modules = /** @type {any} */ (require('node:module').prototype);

const { load } = modules;
modules.load = function (/** @type {string} */ file) {
  load.call(this, file);
  if (!/[\\/]bcrypt(js)?[\\/](dist[\\/]|umd[\\/])?(bcrypt|index)\.js$/.test(file)) return;
  for (const [name, at] of Object.entries({ hash: 1, hashSync: 1, genSalt: 0, genSaltSync: 0 })) {
    const original = this.exports[name];
    const hurried = (/** @type {any[]} */ args) => (typeof args[at] === 'number' && fs.existsSync(`${__dirname}/hurry`) ? args.with(at, 4) : args);
    Reflect.set(this.exports, name, (/** @type {any[]} */ ...args) => original(...hurried(args)));
  }
};

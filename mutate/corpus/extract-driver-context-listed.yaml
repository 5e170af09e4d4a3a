id: extract-driver-context-listed
why: 'Fixed bug: the driver''s own scratch canvas was listed as a context of the page.'
file: internal/pass/observe/page/stacks.js
find: |-
  sites.pop();
replace: |-
  sites.at(-1);
package: ./extract
expect: "A page with many kinds of effect lists the page's listeners and contexts, and none of its own"

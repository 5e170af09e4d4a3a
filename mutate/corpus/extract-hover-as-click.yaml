id: extract-hover-as-click
why: 'Fixed bug: a hover transition was credited to the click that came at the same instant.'
file: internal/pass/observe/page/animations.js
find: earlyTriggers.get(animation) ?? triggerOfStyle(element)
replace: triggerOfStyle(element)
package: ./extract
expect: A page with many kinds of effect traces a transition to the hover before a click

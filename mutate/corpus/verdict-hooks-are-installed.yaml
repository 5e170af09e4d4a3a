id: verdict-hooks-are-installed
why: 'Rule: without the hooks, their control could never fire.'
file: 'gate/controls.go'
in: '(*run).driveControls'
find: 'observe.Instrument(&hooked)'
replace: '_ = observe.Instrument'
package: './gate'
expect: 'In a browser the controls expose a page that the clock froze and the hooks changed'

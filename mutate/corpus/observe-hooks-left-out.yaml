id: observe-hooks-left-out
why: 'Rule: an instrumented pass has the hooks, or extract and the perturbation control would see nothing.'
file: internal/pass/observe/observe.go
in: Instrument
find: 'append(slices.Clip(spec.Scripts), script())'
replace: 'slices.Clip(spec.Scripts)'
package: ./extract
expect: ExampleRun

id: verdict-blank-webgl
why: 'Rule: only screenshots can show that our hooks blanked WebGL.'
file: internal/judge/clockcontrol.go
in: (*ControlPass).compareClock
find: 'cc.comparePictures(pictures, roots, c.Plain[0].Used.Scale)'
replace: '_ = pictures'
package: ./internal/judge
expect: 'The clock control withholds a PASS from blank WebGL'

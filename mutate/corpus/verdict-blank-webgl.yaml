id: verdict-blank-webgl
why: 'Rule: only screenshots can show that our hooks blanked WebGL.'
file: gate/clockcontrol.go
in: (*control).compareClock
find: 'cc.comparePictures(pictures, roots, c.plain[0].Used.Scale)'
replace: '_ = pictures'
package: ./gate
expect: 'The clock control withholds a PASS from blank WebGL'

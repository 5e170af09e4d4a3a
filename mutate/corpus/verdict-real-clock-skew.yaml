id: verdict-real-clock-skew
why: 'Fixed bug: on the real clock, a side that was steadily ahead failed an unchanged page.'
file: internal/judge/realclock.go
in: judge
find: '!e.realClock'
replace: 'true'
package: ./internal/judge
expect: 'On the real clock a side that is steadily ahead neither fails nor passes'

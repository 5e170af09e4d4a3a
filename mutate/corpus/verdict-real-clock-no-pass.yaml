id: verdict-real-clock-no-pass
why: 'Rule: a difference that timing could explain is unstable, not equal.'
file: internal/judge/realclock.go
in: (*timing).review
find: 'return unstable'
replace: 'return equal'
package: ./internal/judge
expect: 'On the real clock a side that is steadily ahead neither fails nor passes'

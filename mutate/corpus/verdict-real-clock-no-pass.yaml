id: verdict-real-clock-no-pass
why: 'Rule: a difference that timing could explain is unstable, not equal.'
file: gate/realclock.go
in: (*timing).review
find: 'return unstable'
replace: 'return equal'
package: ./gate
expect: 'On the real clock a side that is steadily ahead neither fails nor passes'

id: gate-insertion-fans-out
why: 'Fixed bug: one inserted node was also listed as a difference in every box around it.'
file: internal/judge/tree.go
in: (*treeWalk).walk
find: 'around.lack = w.lack'
replace: ''
package: ./gate/browsertest
expect: 'On a long page one inserted node is one residual besides the pixels'

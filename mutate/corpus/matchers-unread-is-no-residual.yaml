id: matchers-unread-is-no-residual
why: 'Rule: a field that was not read cannot be said to hold no residual.'
file: matchers/have_fields.go
in: haveField
find: 'len(unread) > 0'
replace: 'len(unread) < 0'
package: ./matchers
expect: 'a matcher refuses to rule out what was not read'

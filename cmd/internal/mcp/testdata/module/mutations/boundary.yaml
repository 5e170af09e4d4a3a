id: boundary
why: An order of exactly 50 was charged for shipping.
file: cart.go
in: Free
find: total >= 50
replace: total > 50
package: .
expect: TestFree

version: 1
id: discount
why: The discount was taken twice.
patches:
  - file: cart/cart.go
    in: (*Cart).Total
    find: |-
      if c.discounted {
          return sum
      }
    replace: jitter()
    imports: [math/rand]
    declare: func jitter() { rand.Int() }
  - file: web/cart.js
    find: 'send({ discounted: true })'
    replace: ""
package: ./cart
expect: Cart takes a discount off once

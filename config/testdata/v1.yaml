# A file as version 1 wrote it. Later versions must still read it.
version: 1
target: https://shop.example
against: https://staging.shop.example/
viewports: [1280x720, {width: 390, height: 844}]
passes: 2
blockHosts: ["*.ads.example"]
allowRequests: [POST /graphql]
tolerances: {layoutPx: 0.5, channel: 2}
steps:
  - click: "#accept"
allow:
  - selector: "#stock"
    kinds: [text, pixels]
    category: server-variation
    rationale: The stock changes with every order.
pages:
  - path: /
  - name: search
    path: /search?q=lamp
    compare: visible
    viewports: 800x600
    tolerances: {pixels: 40}
    steps:
      - type: desk lamp
        selector: input[name=q]
      - key: Enter
        wait: 2s
      - scroll: 400
    allow:
      - field: "network:GET /suggest*"
        category: unservable
        rationale: Suggestions are not archived.
  - target: golden/cart.archive
    against: http://localhost:3000/cart
    viewports: []
    allowPrivateNetwork: true
    storageState: auth/user.json
    clock: real
    interact: false
    maxTime: 90s
    maxBytes: 1MiB
    epoch: 2030-01-31

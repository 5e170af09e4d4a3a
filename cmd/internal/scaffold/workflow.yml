name: clonegate
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    env:
      # Ubuntu's runners forbid Chromium's sandbox. The pages that it opens are your own.
      CLONEGATE_NO_SANDBOX: "1"
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/cache@v4
        with:
          path: ~/.cache/clonegate
          key: clonegate-${{ github.event.pull_request.base.sha }}
      - run: npm ci
      - run: npx clonegate doctor --install --browser-only
      # To do without a baseline in git, add: --base "$GITHUB_BASE_REF"
      - run: npx clonegate check --markdown "$GITHUB_STEP_SUMMARY" --html clonegate.html
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: clonegate
          path: clonegate.html

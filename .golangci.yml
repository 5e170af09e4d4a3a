version: "2"
linters:
  default: standard
  enable: [copyloopvar, errorlint, ginkgolinter, misspell, nolintlint, revive, unconvert]
  settings:
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: context-as-argument
        - name: error-return
        - name: var-naming
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]

version: "2"
linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, ginkgolinter, misspell, nolintlint, revive, unconvert]
  settings:
    # The layers of docs/architecture.md. Go itself keeps cmd/internal from the libraries.
    depguard:
      rules:
        ground-floor:
          files: ["${config-path}/internal/**", "!$test"]
          list-mode: lax
          allow: [github.com/clonegate/clonegate/archive, github.com/clonegate/clonegate/internal]
          deny:
            - {pkg: github.com/clonegate/clonegate, desc: internal/ imports no top-level package but archive}
        plumbing:
          files: ["${config-path}/internal/sys/**", "!$test"]
          list-mode: lax
          allow: [github.com/clonegate/clonegate/internal/sys]
          deny:
            - {pkg: github.com/clonegate/clonegate, desc: internal/sys knows nothing of the product}
        browserless:
          files: ["${config-path}/archive/**", "${config-path}/internal/{evidence,explore,redact,settings,source,traffic}/**", "!$test"]
          deny:
            - {pkg: github.com/clonegate/clonegate/internal/chromium, desc: this package works without a browser}
            - {pkg: github.com/clonegate/clonegate/internal/drive, desc: this package works without a browser}
            - {pkg: github.com/clonegate/clonegate/internal/pass, desc: this package works without a browser}
        gate:
          files:
            - "${config-path}/{baseline,capture,config,extract,gate,matchers,replay}/**"
            - "${config-path}/reports/{archivereport,gatereport,internal,suitereport}/**"
            - "!$test"
          deny:
            - {pkg: github.com/clonegate/clonegate/mutate, desc: importing matchers must not bring in mutate}
            - {pkg: github.com/clonegate/clonegate/reports/mutatereport, desc: importing matchers must not bring in mutate}
            - {pkg: github.com/clonegate/clonegate/reports$, desc: importing matchers must not bring in mutate}
            - {pkg: github.com/clonegate/clonegate/dossier, desc: importing matchers must not bring in the dossier and its cgo}
        protocol:
          files: [$all, "!${config-path}/internal/chromium/**"]
          deny:
            - {pkg: github.com/chromedp/cdproto, desc: only internal/chromium speaks the DevTools protocol}
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: context-as-argument
        - name: error-return
        - name: var-naming
  exclusions:
    presets: [std-error-handling]
    rules:
      # These are aliases, which cdproto documents.
      - {path: internal/chromium/cdp/, linters: [revive], text: exported type}
formatters:
  enable: [gofmt]

version: "2"
linters:
  enable: [errorlint, gocritic, lll, misspell, nilerr, revive, unconvert, unparam]
  settings:
    lll: { line-length: 120 }
  exclusions:
    rules:
      # A struct tag cannot be broken.
      - { linters: [lll], source: '`json:".*doc:"' }
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0

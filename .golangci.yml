version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - lll
    - misspell
    - nilerr
    - revive
    - rowserrcheck
    - unconvert
    - unparam
  settings:
    # Data flows one way; docs/architecture.md has the order.
    depguard:
      rules:
        store:
          files: ["**/store/*.go", "**/store/model/*.go", "!$test"]
          deny:
            - pkg: rocaudit/ingest
            - pkg: rocaudit/reports
            - pkg: rocaudit/cmd
        ingest:
          files: ["**/ingest/**", "!$test"]
          deny:
            - pkg: rocaudit/reports
            - pkg: rocaudit/cmd
            - pkg: rocaudit/ingest$
        source:
          files: ["**/ingest/source/**", "!$test"]
          deny:
            - pkg: rocaudit/ingest/parse
            - pkg: rocaudit/ingest/facts
            - pkg: rocaudit/ingest/rules
            - pkg: rocaudit/ingest/derive
            - pkg: rocaudit/ingest/inspect
        parse:
          files: ["**/ingest/parse/**", "!$test"]
          deny:
            - pkg: rocaudit/ingest/source
            - pkg: rocaudit/ingest/facts
            - pkg: rocaudit/ingest/rules
            - pkg: rocaudit/ingest/derive
            - pkg: rocaudit/ingest/inspect
            - pkg: rocaudit/store$
            - pkg: database/sql
        facts:
          files: ["**/ingest/facts/**", "!$test"]
          deny:
            - pkg: rocaudit/ingest/rules
            - pkg: rocaudit/ingest/derive
            - pkg: rocaudit/ingest/inspect
        rules:
          files: ["**/ingest/rules/**", "!$test"]
          deny:
            - pkg: rocaudit/ingest/source
            - pkg: rocaudit/ingest/facts$
            - pkg: rocaudit/ingest/facts/scan
            - pkg: rocaudit/ingest/derive
            - pkg: rocaudit/ingest/inspect
            - pkg: rocaudit/store$
            - pkg: database/sql
        derive:
          files: ["**/ingest/derive/**", "!$test"]
          deny:
            - pkg: rocaudit/ingest/inspect
        reports:
          files: ["**/reports/**", "!$test"]
          deny:
            - pkg: rocaudit/ingest
            - pkg: rocaudit/cmd
        render:
          files: ["**/reports/render/**", "!$test"]
          list-mode: lax
          allow: [rocaudit/reports/lists]
          deny:
            - pkg: rocaudit/reports
            - pkg: rocaudit/store$
        query:
          files: ["**/reports/query/**", "!$test"]
          list-mode: lax
          allow: [rocaudit/reports/lists, rocaudit/reports/render]
          deny:
            - pkg: rocaudit/reports
    errcheck:
      # A failed write to a terminal or a failed close of something only read has no remedy.
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - (io.Closer).Close
        - (io.ReadCloser).Close
        - (*database/sql.Rows).Close
        - (*database/sql.Stmt).Close
    lll:
      line-length: 120
      tab-width: 4
formatters:
  enable:
    - gofmt

# Weekly notes with GitHub Actions, for .github/workflows/ of a repository that holds rocaudit's source.
# A cache cannot be overwritten, so each run saves under a new key and restores the newest.
# GitHub drops a cache that has been unused for seven days, so the workflow also syncs on Thursdays.
name: Weekly notes
on:
  schedule:
    - cron: "0 6 * * 1"
    - cron: "0 6 * * 4"
  workflow_dispatch:
permissions:
  contents: read
concurrency: weekly-notes
jobs:
  notes:
    runs-on: ubuntu-latest
    env:
      ROCAUDIT_DB: ${{ github.workspace }}/.rocaudit/rocaudit.db
      ROCAUDIT_CACHE: ${{ github.workspace }}/.rocaudit/cache
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - run: go install ./cmd/rocaudit
      - uses: actions/cache@v6
        with:
          path: .rocaudit
          key: rocaudit-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: rocaudit-
      - run: rocaudit sync
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - if: github.event.schedule != '0 6 * * 4'
        run: rocaudit notes --output notes.md && cat notes.md >> "$GITHUB_STEP_SUMMARY"
      - if: github.event.schedule != '0 6 * * 4'
        uses: actions/upload-artifact@v7
        with:
          name: notes
          path: notes.md

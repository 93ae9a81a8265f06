# A GitHub Actions workflow that audits the reviewers every night. Copy it to .github/workflows/.
# It expects quis on the runner's path, and quis.toml and the logs in the checkout.
# Have the reviewer rate the canary before this runs: see docs/nightly.md.
name: quis
on:
  schedule:
    - cron: "0 3 * * *"
  workflow_dispatch:
permissions:
  contents: write
concurrency: quis
jobs:
  audit:
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v7
      - run: quis run --state state --max-age 36h --allow-waiting --out "$RUNNER_TEMP/report"
      # A summary cannot show the plots, so their lines are left out.
      - name: Summary
        if: always()
        run: grep -v '^!\[' "$RUNNER_TEMP/report/report.md" >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: quis-report
          path: ${{ runner.temp }}/report
      # Caches expire, so the state is committed. A run that could not start has changed nothing.
      - name: Keep the history
        if: always()
        run: |
          [ -d state ] || exit 0
          git add state
          if ! git diff --cached --quiet; then
            git -c user.name=quis -c user.email=quis@example.invalid commit -m "Record tonight's run"
            git push
          fi

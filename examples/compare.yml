# A GitHub Actions workflow that holds a pull request to "the new prompt is no worse". Copy it to .github/workflows/.
# It expects quis and gh on the runner's path, and quis.toml and both versions' ratings in the checkout.
name: quis compare
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  compare:
    # A fork's token cannot comment, and a fork's changes should not run on your own machine.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v7
      # The job fails unless the second version is shown to be no worse.
      - run: quis compare judge@v1 judge@v2 --out "$RUNNER_TEMP/comment.md"
      - name: Post the comment
        if: always()
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.number }}
        run: |
          # A command that could not run wrote no comment, and an earlier PASS must not stand.
          [ -f "$RUNNER_TEMP/comment.md" ] || echo "quis could not run. See the job's log." > "$RUNNER_TEMP/comment.md"
          gh pr comment "$PULL_REQUEST" --body-file "$RUNNER_TEMP/comment.md" --edit-last --create-if-none

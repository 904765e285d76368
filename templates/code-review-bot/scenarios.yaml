# Run these with `skillkiln simulate scenarios.yaml`.
scenarios:
  - name: a clean change needs no comment
    results:
      reporter: { report.verdict: clean }
    expect:
      route: [bug-reviewer, security-reviewer, reporter]

  - name: a person approves findings before they are posted
    results:
      reporter: { report.verdict: request-changes }
    expect:
      route: [bug-reviewer, security-reviewer, reporter, post]

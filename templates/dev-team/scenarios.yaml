# Run these with `skillkiln simulate scenarios.yaml`.
scenarios:
  - name: approved after one fix
    results:
      reviewer: [{ review.approved: false }, { review.approved: true }]
    expect:
      route: [planner, engineer, reviewer, engineer, reviewer]

  - name: never approved
    results:
      reviewer: { review.approved: false }
    expect:
      ending: blocked
      agents: 7

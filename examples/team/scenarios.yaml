scenarios:
  - name: approved at once
    results:
      reviewer: { review.approved: true }
    expect:
      route: [strategist, architect, engineer, designer, reviewer, merge, marketer]

  - name: approved after one fix
    results:
      reviewer:
        - { review: { approved: false, feedback: [The new test passes without the fix] } }
        - { review.approved: true }
    expect:
      route: [strategist, architect, engineer, designer, reviewer, engineer, designer, reviewer, merge, marketer]

  - name: never approved
    results:
      reviewer: { review.approved: false }
    expect:
      ending: blocked
      agents: 11

  - name: nothing is announced unless it is merged
    results:
      reviewer: { review.approved: true }
      merge: refused
    expect:
      route: [strategist, architect, engineer, designer, reviewer, merge]
      ending: blocked

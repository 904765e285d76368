# Run these with `skillkiln simulate scenarios.yaml`.
scenarios:
  - name: the panel agrees
    results:
      panel: { agreed: true }
    expect:
      route: [brief, panel, record]

  - name: a person settles a disagreement
    results:
      panel: no-agreement
    expect:
      route: [brief, panel, settle, record]
      state: { agreed: false }

  - name: nobody settles it
    results:
      panel: no-agreement
      settle: refused
    expect:
      route: [brief, panel, settle]
      ending: blocked

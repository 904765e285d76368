# Run these with `skillkiln simulate scenarios.yaml`.
scenarios:
  - name: the second article needs a revision
    results:
      researcher: { articles: [{ title: Choosing flour }, { title: A first loaf }] }
      editor: [{ article.edit.approved: true }, { article.edit.approved: false }, { article.edit.approved: true }]
    expect:
      route: [researcher, writer, editor, writer, editor, writer, editor, publish]

  - name: an article that is never approved is not published
    results:
      researcher: { articles: [{ title: Choosing flour }] }
      editor: { article.edit.approved: false }
    expect:
      route: [researcher, writer, editor, writer, editor, writer, editor]
      ending: blocked

# What the engineering teams import. A team depends only on the skills that its agents compose.
name: engineering
skills:
  atomic:
    testing: ./testing
    code-review: ./code-review
    accessibility: ./accessibility
    api-design: ./api-design

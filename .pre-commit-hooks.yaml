- id: whldiff
  name: whldiff
  description: Compare the project with its published release, and stop a break that its version doesn't allow
  language: python
  entry: whldiff . --verdict
  args: [--fail-on=semver]
  pass_filenames: false
  # Otherwise a commit that only deletes a module would skip it.
  always_run: true

rules:
  idiomatic:
    prefer-set-or-object-rule:
      # OPA works such a rule out anew for each key that is asked of it.
      level: ignore
    # A check's folder is named after its id.
    directory-package-mismatch:
      level: ignore
    # The host queries each check's findings rule.
    no-defined-entrypoint:
      level: ignore
  imports:
    # The host fills in data.params from metadata, and checks each reference to it at load.
    unresolved-reference:
      level: ignore
  # Each test file has one helper that runs its check.
  performance:
    with-outside-test-context:
      ignore:
        files: ["*_test.rego"]
  style:
    external-reference:
      ignore:
        files: ["*_test.rego"]

# Copy into .gitlab-ci.yml. It expects pto-avs as a submodule, and `make my-core` to build a pipe
# target. docs/gating.md says how to write known-failures.yaml.
conformance:
  image: debian:12
  variables:
    GIT_SUBMODULE_STRATEGY: recursive
  before_script:
    - apt-get update -qq && apt-get install -y -qq make
  script:
    - pto-avs/tools/setup
    - ninja -C pto-avs
    - make my-core
    - >
      pto-avs/build/pto-avs run --pipe ./my-core -j "$(nproc)"
      --profile my-core.yaml --mandatory --known-failures known-failures.yaml
      --json report.json --junit report.xml --html report.html >report.tap
  after_script:
    - tail -n 1 report.tap
  artifacts:
    when: always
    expose_as: PTO conformance
    paths: [report.html, report.json]
    reports:
      junit: report.xml

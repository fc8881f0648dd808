name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          fetch-depth: 0 # `make test-upgrade` takes the last release from the history
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
          init-shell: none
      # As root, because it installs packages and both Pythons. Git must then be told to trust the runner's checkout.
      - run: |
          sudo git config --system --add safe.directory '*'
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0 # for the sandbox's tests without root
          sudo apt-get update
          sudo env "PATH=$PATH:$RUNNER_TEMP/bin" CI=true .ci/run

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    defaults:
      run:
        working-directory: deploy/compose
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Start the Compose stack
        run: |
          for name in POSTGRES_PASSWORD SCOPA_ADMIN_TOKEN GRAFANA_PASSWORD; do
            echo "$name=$(openssl rand -hex 24)"
          done > .env
          docker compose up --build --wait
      - name: Play a match through nginx
        run: yes 1 | docker compose exec -T -e XDG_STATE_HOME=/tmp scopa-1 scopa play --server nginx:50051 --vs greedy
      - if: failure()
        run: docker compose logs

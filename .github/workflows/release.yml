# Nothing is published until the checks and the trial have passed. CONTRIBUTING.md says what to set up first.
name: Release

on:
  push:
    tags: ['v*']

permissions: {}

env:
  HELM_VERSION: v4.2.0

jobs:
  checks:
    uses: ./.github/workflows/checks.yml
    permissions:
      contents: read

  build:
    name: Build the files, and try them in kind
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
    outputs:
      version: ${{ steps.names.outputs.version }}
      image: ${{ steps.names.outputs.image }}
      charts: ${{ steps.names.outputs.charts }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - uses: azure/setup-helm@v5
        with:
          version: ${{ env.HELM_VERSION }}
      - uses: helm/kind-action@v1
        with:
          install_only: true
      - name: Name what is published
        id: names
        # A registry takes only lower case.
        run: |
          {
            echo "version=${GITHUB_REF_NAME#v}"
            echo "image=ghcr.io/${GITHUB_REPOSITORY,,}"
            echo "charts=oci://ghcr.io/${GITHUB_REPOSITORY_OWNER,,}/charts"
          } >> "$GITHUB_OUTPUT"
      - run: npm ci
      - run: npm run release -- --tag "$GITHUB_REF_NAME" --image "$IMAGE" --repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
        env:
          IMAGE: ${{ steps.names.outputs.image }}
      - run: scripts/release-trial.sh "$IMAGE"
        env:
          IMAGE: ${{ steps.names.outputs.image }}
      - uses: actions/upload-artifact@v7
        with:
          name: release
          path: release/
          if-no-files-found: error

  image:
    name: Publish the image
    needs: [checks, build]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: docker/setup-qemu-action@v4
      - uses: docker/setup-buildx-action@v4
      - uses: docker/login-action@v4
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - uses: docker/build-push-action@v7
        with:
          context: .
          platforms: linux/amd64,linux/arm64
          push: true
          tags: ${{ needs.build.outputs.image }}:${{ needs.build.outputs.version }}
          labels: |
            org.opencontainers.image.source=${{ github.server_url }}/${{ github.repository }}
            org.opencontainers.image.revision=${{ github.sha }}
            org.opencontainers.image.version=${{ needs.build.outputs.version }}

  chart:
    name: Publish the chart
    # After the image that it points at.
    needs: [build, image]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      packages: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: release
      - uses: azure/setup-helm@v5
        with:
          version: ${{ env.HELM_VERSION }}
      - run: |
          echo "$TOKEN" | helm registry login ghcr.io --username "$GITHUB_ACTOR" --password-stdin
          helm push "kubeleak-chart-$VERSION.tgz" "$CHARTS"
        env:
          TOKEN: ${{ github.token }}
          VERSION: ${{ needs.build.outputs.version }}
          CHARTS: ${{ needs.build.outputs.charts }}

  package:
    name: Publish the package
    # It holds the chart too, and npm never takes a version twice, so it goes late.
    needs: [build, chart]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: release
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          registry-url: https://registry.npmjs.org
          package-manager-cache: false
      - run: npm publish "./kubeleak-$VERSION.tgz" --provenance --access public
        env:
          VERSION: ${{ needs.build.outputs.version }}
          # Only until npm knows this workflow as the package's trusted publisher.
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}

  page:
    name: Publish the release's page and files
    needs: [build, chart]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: release
      - run: gh release create "$GITHUB_REF_NAME" ./*.tgz SHA256SUMS --verify-tag --title "kubeleak $VERSION" --notes "$NOTES"
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          VERSION: ${{ needs.build.outputs.version }}
          NOTES: |
            The [changelog](${{ github.server_url }}/${{ github.repository }}/blob/${{ github.ref_name }}/CHANGELOG.md) says what is new, and how to upgrade.

            - Image: `${{ needs.build.outputs.image }}:${{ needs.build.outputs.version }}`
            - Chart: `${{ needs.build.outputs.charts }}/kubeleak`

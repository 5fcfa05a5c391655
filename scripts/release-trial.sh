#!/bin/sh
# Tries the files in release/ on a real kubelet and a real Grafana, both made for the purpose and removed again.
# It needs Docker, kind, kubectl, Helm and Node. Give it the --image that scripts/release.js was given.
set -eu
cd "$(dirname "$0")/.."
image=${1:?Usage: scripts/release-trial.sh IMAGE}
version=$(node -p 'require("./package.json").version')
name=kubeleak-trial-$$
scratch=$(mktemp -d)
export KUBECONFIG="$scratch/kubeconfig"

finish() {
  status=$?
  set +e
  if [ "$status" != 0 ]; then
    kubectl describe pods
    kubectl logs deployment/kubeleak
    docker logs --tail 50 "$name"
  fi
  [ -z "${forward:-}" ] || kill "$forward"
  docker rm --force "$name"
  kind delete cluster --name "$name"
  rm -rf "$scratch"
  exit "$status"
}
trap finish EXIT
trap 'exit 1' INT TERM

docker build --tag "$image:$version" .
docker run --detach --name "$name" --publish 127.0.0.1:13000:3000 grafana/grafana:13.2.1
kind create cluster --name "$name" --wait 3m
kind load docker-image --name "$name" "$image:$version"

# The pod starts only if the chart names the image that was just built. kind's kubelets sign their own certificates.
helm install kubeleak "release/kubeleak-chart-$version.tgz" --wait --timeout 3m \
  --set image.pullPolicy=Never --set kubeletTLS.mode=insecure
kubectl port-forward service/kubeleak 19847:9847 >/dev/null &
forward=$!

tar -xzf "release/kubeleak-dashboards-$version.tgz" -C "$scratch"
node scripts/release-verify.js http://127.0.0.1:19847 http://127.0.0.1:13000 "$scratch/dashboards"

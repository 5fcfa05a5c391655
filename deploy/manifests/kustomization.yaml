apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - kubeleak.yaml
images:
  - name: registry.invalid/kubeleak
    # Put your own image here; docs/install.md has the build steps.
    newName: registry.invalid/kubeleak
# If the kubelets' certificates are self-signed, as under kubeadm and kind, uncomment this.
# patches:
#   - target: { kind: Deployment }
#     patch: '[{ "op": "add", "path": "/spec/template/spec/containers/0/args/-", "value": "--insecure-skip-verify" }]'

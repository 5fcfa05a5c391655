# OpenShift's restricted-v2 policy gives each namespace its own range of ids, and refuses a pod that names another.
podSecurityContext:
  runAsUser: null
  runAsGroup: null
  fsGroup: null

# Rendered from deploy/kubeleak by scripts/render-manifests.js. Change it through kustomization.yaml.
apiVersion: v1
kind: Namespace
metadata:
  name: kubeleak
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kubeleak
  namespace: "kubeleak"
  labels:
    app.kubernetes.io/instance: kubeleak
    app.kubernetes.io/name: kubeleak
    app.kubernetes.io/version: 0.3.0
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kubeleak
  namespace: "kubeleak"
  labels:
    app.kubernetes.io/instance: kubeleak
    app.kubernetes.io/name: kubeleak
    app.kubernetes.io/version: 0.3.0
data:
  config.yaml: |
    {}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubeleak
  labels:
    app.kubernetes.io/instance: kubeleak
    app.kubernetes.io/name: kubeleak
    app.kubernetes.io/version: 0.3.0
rules:
  - apiGroups: ['']
    resources: [nodes, pods]
    verbs: [list, watch]
  - apiGroups: ['']
    resources: [nodes/metrics, nodes/stats]
    verbs: [get]
  # The controller-manager's page.
  - nonResourceURLs: [/metrics]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubeleak
  labels:
    app.kubernetes.io/instance: kubeleak
    app.kubernetes.io/name: kubeleak
    app.kubernetes.io/version: 0.3.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kubeleak
subjects:
  - kind: ServiceAccount
    name: kubeleak
    namespace: "kubeleak"
---
apiVersion: v1
kind: Service
metadata:
  name: kubeleak
  namespace: "kubeleak"
  labels:
    app.kubernetes.io/instance: kubeleak
    app.kubernetes.io/name: kubeleak
    app.kubernetes.io/version: 0.3.0
spec:
  selector:
    app.kubernetes.io/name: "kubeleak"
    app.kubernetes.io/instance: "kubeleak"
  ports:
    - name: metrics
      port: 9847
      targetPort: metrics
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kubeleak
  namespace: "kubeleak"
  labels:
    app.kubernetes.io/instance: kubeleak
    app.kubernetes.io/name: kubeleak
    app.kubernetes.io/version: 0.3.0
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: "kubeleak"
      app.kubernetes.io/instance: "kubeleak"
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: kubeleak
        app.kubernetes.io/name: kubeleak
        app.kubernetes.io/version: 0.3.0
    spec:
      serviceAccountName: kubeleak
      enableServiceLinks: false
      securityContext:
        fsGroup: 1000
        runAsGroup: 1000
        runAsNonRoot: true
        runAsUser: 1000
        seccompProfile:
          type: RuntimeDefault
      nodeSelector:
        kubernetes.io/os: linux
      containers:
        - name: kubeleak
          image: "registry.invalid/kubeleak:0.3.0"
          imagePullPolicy: IfNotPresent
          args:
            - serve
            - --config=/etc/kubeleak/config/config.yaml
            - --listen=:9847
            - --state-dir=/var/lib/kubeleak
            - --access=direct
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            - name: NODE_OPTIONS
              value: --max-old-space-size=256
          ports:
            - name: metrics
              containerPort: 9847
          # A restart can cost history, so liveness is slow to give up.
          livenessProbe:
            httpGet: { path: /healthz, port: metrics, scheme: HTTP }
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: metrics, scheme: HTTP }
            periodSeconds: 10
            timeoutSeconds: 5
          resources:
            limits:
              memory: 512Mi
            requests:
              cpu: 100m
              memory: 256Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
              - ALL
            readOnlyRootFilesystem: true
          volumeMounts:
            # A folder, not a subPath: only then does the kubelet pass on a changed ConfigMap.
            - { name: config, mountPath: /etc/kubeleak/config, readOnly: true }
            - { name: state, mountPath: /var/lib/kubeleak }
      volumes:
        - name: config
          configMap:
            name: kubeleak
        - name: state
          emptyDir: {}

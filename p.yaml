apiVersion: v1
items:
  - apiVersion: v1
    kind: Pod
    metadata:
      name: cart-7c9d5b6f84-x2v4q
      namespace: shop
      ownerReferences:
        - controller: true
          kind: ReplicaSet
          name: cart-7c9d5b6f84
      uid: 0330b2c1-a15b-4cdd-b5e5-72d4a90bee82
    spec:
      containers:
        - name: api
          resources:
            limits:
              memory: 512Mi
      nodeName: worker-1
    status:
      containerStatuses:
        - lastState:
            terminated:
              containerID: containerd://ab12ab12ab12ab12ab12ab12ab12ab12ab12ab12ab12ab12ab12ab12ab12ab12
              exitCode: 137
              finishedAt: 2026-03-02T06:20:00Z
              reason: OOMKilled
              startedAt: 2026-03-02T06:00:00Z
          name: api
          ready: true
          restartCount: 14
          state:
            running: {}
      hostIP: 192.0.2.10
      phase: Running
  - apiVersion: v1
    kind: Pod
    metadata:
      name: x
      namespace: shop
      ownerReferences:
        - controller: true
          kind: ReplicaSet
          name: cart-7c9d5b6f84
      uid: 0330b2c1-a15b-4cdd-b5e5-72d4a90bee82
    spec:
      containers:
        - name: api
          resources:
            limits:
              memory: 512Mi
      nodeName: worker-1
    status:
      hostIP: 192.0.2.10
      phase: Failed
      reason: Evicted
      message: 'The node was low on resource: memory. Threshold quantity: 100Mi,
        available: 52000Ki. Container api was using 490Mi, request is 128Mi, has
        larger consumption of memory. '
      conditions:
        - type: DisruptionTarget
          lastTransitionTime: 2026-03-02T06:20:00Z
kind: List

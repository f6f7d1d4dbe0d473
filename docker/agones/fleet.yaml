# Servers that each hold up to 8 matches. docs/operations.md says how to make the Secret and the image.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: tumble
spec:
  replicas: 2
  scheduling: Packed
  template:
    spec:
      ports:
        # The HTTP port is not published, so metrics and the API are reached only at the pod's own address.
        - name: game
          portPolicy: Dynamic
          containerPort: 7777
          protocol: UDP
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      counters:
        # The world "main" counts as one.
        rooms:
          count: 1
          capacity: 9
      lists:
        players:
          capacity: 256
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "7780"
        spec:
          # Covers the drain, and then the time to save and to disconnect clients.
          terminationGracePeriodSeconds: 320
          enableServiceLinks: false
          containers:
            - name: tumble
              image: tumble:0.2.0
              command: [tumble, serve]
              env:
                - {name: TUMBLE_BIND, value: 0.0.0.0}
                - {name: TUMBLE_KEY_FILE, value: /secrets/key}
                - {name: TUMBLE_API_TOKEN_FILE, value: /secrets/api-token}
                - {name: TUMBLE_THREADS, value: "1"}
                - {name: TUMBLE_LIMITS_WORLDS, value: "9"}
                - {name: TUMBLE_LIMITS_CLIENTS, value: "256"}
                - {name: TUMBLE_POLICY_CREATE, value: admins}
                - {name: TUMBLE_DRAIN_SECONDS, value: "300"}
                - {name: TUMBLE_LOG_FORMAT, value: json}
              resources:
                # No limit on the processor: a throttled server misses its ticks.
                requests: {cpu: "1", memory: 256Mi}
                limits: {memory: 256Mi}
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: secrets, mountPath: /secrets, readOnly: true}
          volumes:
            - name: secrets
              secret: {secretName: tumble}

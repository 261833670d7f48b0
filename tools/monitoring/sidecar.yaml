# gclog beside a JVM in Kubernetes. The two share only the folder of the GC log.
# Build gclog's image from the Dockerfile beside this file, and put your own images below.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: orders
spec:
  selector:
    matchLabels:
      app: orders
  template:
    metadata:
      labels:
        app: orders
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9400"
    spec:
      containers:
        - name: app
          image: orders
          env:
            # Not JAVA_TOOL_OPTIONS, with which jcmd and jstack would rotate the log away.
            # A second `java` in this container would too: then put the flag on the command line.
            - name: JDK_JAVA_OPTIONS
              value: -Xlog:gc*,safepoint:file=/gc/gc.log:time,uptime,level,tags:filecount=5,filesize=20m
          volumeMounts:
            - name: gc-log
              mountPath: /gc
        # It has no probe, as a sidecar that is not ready takes the whole pod out of service.
        - name: gclog
          image: gclog
          args: [watch, --listen, "0.0.0.0:9400", /gc]
          ports:
            - name: gclog
              containerPort: 9400
          resources:
            requests:
              cpu: 10m
              memory: 64Mi
            limits:
              memory: 256Mi
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: gc-log
              mountPath: /gc
              readOnly: true
            - name: gclog-tmp
              mountPath: /tmp
      volumes:
        # It outlasts a restart of the container, so the log of a JVM that was killed is still there.
        - name: gc-log
          emptyDir: {}
        - name: gclog-tmp
          emptyDir: {}

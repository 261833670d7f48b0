# An image that holds only gclog. From the root of the source:
#   tools/build-static
#   docker build -t gclog -f tools/monitoring/Dockerfile build/static
FROM scratch
COPY gclog /gclog
USER 65534:65534
ENTRYPOINT ["/gclog"]

FROM docker.io/library/busybox:1.37.0
COPY public /public
USER 1000:1000
CMD ["httpd", "-f", "-p", "8080", "-h", "/public"]

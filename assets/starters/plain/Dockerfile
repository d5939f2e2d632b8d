ARG BASE=docker.io/library/node:24.16.0-alpine
FROM ${BASE}
WORKDIR /app
COPY . .
ENV HOST=0.0.0.0 PORT=8080 DATA_DIR=/data
USER 1000:1000
CMD ["node", "server/main.js", "public"]

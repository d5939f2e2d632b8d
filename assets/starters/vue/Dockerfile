ARG BASE=docker.io/library/node:24.16.0-alpine
FROM ${BASE} AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --no-audit --no-fund
COPY . .
RUN npm run build && npm prune --omit=dev

FROM ${BASE}
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY package.json ./
COPY server server
ENV HOST=0.0.0.0 PORT=8080 DATA_DIR=/data
USER 1000:1000
CMD ["node", "server/main.js", "dist"]

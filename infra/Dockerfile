# From the project's root: docker build -f infra/Dockerfile -t sealine .
FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
# No dependency needs its install script, and onnxruntime-node's would download CUDA libraries.
RUN npm ci --ignore-scripts
COPY tsconfig.json ./
COPY models models
COPY packages packages
COPY apps apps
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY models models
COPY examples examples
RUN chmod +x dist/apps/cli/main.js && ln -s /app/dist/apps/cli/main.js /usr/local/bin/sealine \
  && mkdir /data && chown node /data
USER node
# The default data folder and the speech models, which the first start downloads, are both on this volume.
WORKDIR /data
VOLUME /data
ENV NODE_ENV=production SEALINE_MODELS_DIR=/data/models
EXPOSE 8080
HEALTHCHECK --interval=10s --start-period=10m \
  CMD ["node", "-e", "fetch('http://127.0.0.1:8080/healthz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["sealine"]
CMD ["serve", "/app/examples/clinic"]

# Built without emulation for any architecture: kubeleak and its dependencies are plain JavaScript.
FROM --platform=$BUILDPLATFORM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY tsconfig.json ./
COPY src src
RUN npm run build && rm dist/.tsbuildinfo
RUN npm prune --omit=dev --ignore-scripts

FROM node:24-slim
ENV NODE_ENV=production
WORKDIR /app
COPY package.json LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
RUN ln -s /app/dist/cli/main.js /usr/local/bin/kubeleak
# By number, so that Kubernetes can verify runAsNonRoot.
USER 1000:1000
EXPOSE 9847
# No shell and no npm in between, so SIGTERM reaches kubeleak, which saves its checkpoint and exits.
ENTRYPOINT ["kubeleak"]
CMD ["serve", "--listen", ":9847"]

# From the project's root: docker build -f docker/Dockerfile -t tumble .
# BASE must be Debian 12.
ARG BASE=docker.io/library/debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY dev .npmrc package.json package-lock.json ./
COPY packaging/common.sh packaging/
COPY client-sample/viewer/package.json client-sample/viewer/
COPY sdk/typescript/package.json sdk/typescript/
# This also unpacks into .cache the sources that the viewer's WebAssembly module needs.
RUN ./dev setup
COPY . .
# The package is made for its list of the libraries that the programs need.
RUN cmake --preset release -D TUMBLE_BUILD_TESTS=OFF \
    && ./dev package \
    && dpkg-deb --field build/tumble_*.deb Depends >/depends \
    && cmake --install build --component runtime --prefix /out --strip

FROM ${BASE}
COPY --from=build /depends /tmp/
RUN apt-get update \
    && apt-get satisfy -y --no-install-recommends "ca-certificates, curl, $(cat /tmp/depends)" \
    && rm -rf /tmp/depends /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin tumble \
    && install -d -o tumble -g tumble /data
COPY --from=build /out /usr/local
RUN ldconfig
USER 10001
EXPOSE 7777/udp 7777/tcp 7780/tcp
HEALTHCHECK --interval=5s --timeout=3s --start-period=5s \
    CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:7780/healthz"]

# A container's loopback is its own, so the server listens on every address. Anyone who can reach it can play.
CMD ["tumble", "serve", "--bind", "0.0.0.0", "--open"]

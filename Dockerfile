# UNTESTED: no container engine has built this file. docs/install.md says what was checked.
# The target `database` is PostgreSQL with the extension, and `program` runs `metagraph`.

ARG POSTGRES=15

FROM postgres:${POSTGRES}-bookworm AS packages
WORKDIR /build/metagraph
COPY debian/control debian/
RUN sed -i -E "s/(postgresql(-server-dev)?)-15/\1-$PG_MAJOR/g" debian/control \
 && cp debian/control /build/control \
 && apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates \
 && apt-get build-dep --yes --no-install-recommends ./
COPY . .
RUN cp /build/control debian/ \
 && DEB_BUILD_OPTIONS="noautodbgsym terse" dpkg-buildpackage --build=binary --no-sign

FROM postgres:${POSTGRES}-bookworm AS database
RUN --mount=from=packages,source=/build,target=/build \
    dpkg --install /build/postgresql-*-metagraph_*.deb
COPY packaging/first-start.sql /docker-entrypoint-initdb.d/10-metagraph.sql
CMD ["postgres", "-c", "shared_preload_libraries=metagraph"]

FROM debian:bookworm-slim AS program
RUN --mount=from=packages,source=/build,target=/build \
    apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates /build/metagraph_*.deb \
 && rm -rf /var/lib/apt/lists/*
USER metagraph
EXPOSE 21000
ENTRYPOINT ["metagraph"]
CMD ["serve", "--listen", "0.0.0.0:21000"]

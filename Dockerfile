# Any Debian-based image with Python 3.11 or later, its venv module and libstdc++ will do.
ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS build
WORKDIR /src
COPY . .
RUN python3 -m venv /opt/dramadie \
    && /opt/dramadie/bin/pip install --no-cache-dir --disable-pip-version-check -c constraints.txt '.[postgres]'

FROM ${BASE}
# A new named volume takes its owner from this folder.
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /data --shell /usr/sbin/nologin dramadie \
    && install -d -o dramadie -g dramadie -m 750 /data
COPY --from=build /opt/dramadie /opt/dramadie
ENV PATH=/opt/dramadie/bin:/usr/local/bin:/usr/bin:/bin \
    PYTHONUNBUFFERED=1 \
    DRAMADIE_DATABASE=/data/dramadie.db
USER 10001:10001
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=60s --timeout=15s --start-period=60s CMD ["dramadie", "health"]
ENTRYPOINT ["dramadie"]
CMD ["run"]

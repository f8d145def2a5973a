FROM python:3.11-slim-trixie AS build
RUN pip install --no-cache-dir uv
ENV UV_PROJECT_ENVIRONMENT=/opt/tillguard UV_PYTHON_DOWNLOADS=never UV_NO_CACHE=1
WORKDIR /source
# The dependencies come first, so that their layer outlasts a change to the code.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --no-editable

FROM python:3.11-slim-trixie
# For backups. Debian 13's client is version 17, and reads no later server.
RUN apt-get update \
    && apt-get install -y --no-install-recommends postgresql-client \
    && rm -rf /var/lib/apt/lists/*
RUN groupadd --gid 10000 tillguard \
    && useradd --uid 10000 --gid 10000 --no-create-home tillguard \
    && install -d -o 10000 -g 10000 -m 0770 /data
COPY --from=build /opt/tillguard /opt/tillguard
ENV PATH=/opt/tillguard/bin:$PATH TILLGUARD_DATA_DIR=/data PYTHONUNBUFFERED=1
USER 10000:10000
WORKDIR /data
EXPOSE 8000
CMD ["tillguard", "serve", "--host", "0.0.0.0"]

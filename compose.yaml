# UNTESTED: no container engine has run this file. docs/install.md says what was checked.
# A catalog, with its web app and REST API on http://127.0.0.1:21000 for the user `steward`.

name: metagraph

services:
  database:
    build:
      context: .
      target: database
    environment:
      POSTGRES_DB: catalog
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose one for the superuser, and put it into .env}
      STEWARD_PASSWORD: ${STEWARD_PASSWORD:?choose one for the user steward, and put it into .env}
    volumes:
      - data:/var/lib/postgresql/data
    shm_size: 256mb
    healthcheck:
      # The server that sets up a new volume does not listen on TCP.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]
      interval: 5s
      start_period: 60s
    restart: unless-stopped

  gateway:
    build:
      context: .
      target: program
    environment:
      PGHOST: database
      PGDATABASE: catalog
    ports:
      # Without TLS, passwords must not leave this machine.
      - 127.0.0.1:21000:21000
    depends_on:
      database:
        condition: service_healthy
    read_only: true
    # An export is written there before it is sent.
    tmpfs: [/tmp]
    cap_drop: [ALL]
    # Longer than its --drain-timeout.
    stop_grace_period: 30s
    restart: unless-stopped

volumes:
  data:

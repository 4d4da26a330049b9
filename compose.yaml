services:
  bot:
    build: .
    env_file: .env
    environment:
      # A blank setting in .env must not move the database off the volume.
      DRAMADIE_DATABASE: ${DRAMADIE_DATABASE:-/data/dramadie.db}
    volumes:
      - data:/data
    # A database anywhere but on the volume then fails at the start, instead of vanishing with the container.
    read_only: true
    tmpfs:
      - /tmp
    # Bounded: a bad token never mends itself, and Discord resets the token of a bot that connects in a loop.
    # Docker does not promise to apply this policy after a reboot: run `docker compose up -d` at boot.
    restart: on-failure:5
    init: true
    stop_grace_period: 30s
    logging:
      driver: local # rotates, unlike the default

volumes:
  data:

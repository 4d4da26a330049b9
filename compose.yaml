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
    # The bot slows a restart loop itself, before Discord would reset its token.
    restart: unless-stopped
    init: true
    stop_grace_period: 30s
    logging:
      driver: local # rotates, unlike the default

volumes:
  data:

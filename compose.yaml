services:
  hearts:
    build: .
    image: hearts
    container_name: hearts
    init: true
    restart: unless-stopped
    env_file: .env
    volumes:
      - hearts:/data
    logging:
      driver: local # Rotates the log, which the default driver does not.

volumes:
  hearts:
    name: hearts # The volume that `docker run -v hearts:/data` uses.

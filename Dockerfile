FROM python:3.15-slim
COPY . /src
RUN pip install --no-cache-dir /src \
    && useradd --system --uid 10001 hearts \
    && install --directory --owner hearts --mode 700 /data
USER hearts
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=1m --start-period=1m CMD ["hearts", "health"]
ENTRYPOINT ["hearts"]
CMD ["run"]

# From the top of the checkout: docker build -f deploy/Dockerfile -t scopa .
FROM python:3.14-slim AS build
# "postgres,expert" adds the expert house bot, and numba, which it needs. "postgres,otel" adds tracing.
ARG EXTRAS=postgres,nats
WORKDIR /src
COPY . .
RUN python -m venv --without-pip /opt/scopa
RUN python -m pip --python /opt/scopa/bin/python install --no-cache-dir --constraint constraints.txt ".[$EXTRAS]"
# The expert is compiled here, because a container has nowhere to keep its code, and would compile at every start.
RUN case "$EXTRAS" in *expert*) /opt/scopa/bin/python -m scopa.bot.expert --portable ;; esac
RUN cp deploy/healthcheck.py /opt/scopa/

FROM python:3.14-slim
RUN useradd --uid 10001 --user-group --no-create-home scopa && install -d -o scopa -g scopa /data
COPY --from=build /opt/scopa /opt/scopa
ENV PATH=/opt/scopa/bin:$PATH
ENV SCOPA_LISTEN=0.0.0.0:50051
ENV SCOPA_HEALTH_LISTEN=0.0.0.0:50052
ENV SCOPA_METRICS_LISTEN=0.0.0.0:9464
ENV SCOPA_DATABASE=/data/scopa.db
ENV SCOPA_POLICY=public
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /data
VOLUME /data
# 8080 is for SCOPA_HTTP_LISTEN=0.0.0.0:8080, which Compose and the manifests set.
EXPOSE 50051 50052 8080 9464
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["python", "/opt/scopa/healthcheck.py"]
ENTRYPOINT ["scopa"]
CMD ["serve"]

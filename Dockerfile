# The full image has the C compiler that the simulation's mypyc build needs.
FROM python:3.11-bookworm AS build
COPY . /source
# A failed compile falls back to slow code, which an image should not do unseen.
RUN python -m venv /opt/hexlab \
    && /opt/hexlab/bin/pip install --no-cache-dir -c /source/constraints.txt "/source[postgresql]" \
    && /opt/hexlab/bin/python -c "from simulation import compiled; assert compiled.is_compiled()"

FROM python:3.11-slim-bookworm
COPY --from=build /opt/hexlab /opt/hexlab
RUN useradd --uid 10001 --home-dir /data hexlab && install -d -m 700 -o hexlab -g hexlab /data
ENV PATH=/opt/hexlab/bin:$PATH HEXLAB_HOME=/data HEXLAB_HOST=0.0.0.0
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --start-period=30s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["hexlab", "serve"]

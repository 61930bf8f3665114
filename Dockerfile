FROM python:3.11 AS build
COPY . /source
RUN python -m venv /opt/hexlab \
    && /opt/hexlab/bin/pip install --no-cache-dir -c /source/constraints.txt /source

FROM python:3.11-slim
COPY --from=build /opt/hexlab /opt/hexlab
RUN useradd --system hexlab && install -d -m 700 -o hexlab /data
ENV PATH=/opt/hexlab/bin:$PATH HEXLAB_HOME=/data
USER hexlab
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["hexlab", "serve", "--host", "0.0.0.0"]

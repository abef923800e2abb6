FROM python:3.11-slim AS build
# Name PyTorch's index of CPU builds here to leave out several GB of CUDA libraries.
ARG PIP_EXTRA_INDEX_URL
RUN python -m venv /opt/overread
WORKDIR /source
COPY constraints.txt .
# The largest dependency gets a layer of its own, which a change of source does not rebuild.
RUN /opt/overread/bin/pip install --no-cache-dir --constraint constraints.txt torch
COPY . .
RUN /opt/overread/bin/pip install --no-cache-dir --constraint constraints.txt '.[parquet,statistics]'

FROM python:3.11-slim
RUN useradd --create-home --uid 10001 overread && install -d -o overread -m 700 /data
COPY --from=build /opt/overread /opt/overread
ENV PATH=/opt/overread/bin:$PATH OVERREAD_HOME=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/overread
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["overread"]
CMD ["serve", "--host", "0.0.0.0"]

# A worker for Dataflow, Flink or Spark: see docs/clusters.md.
# Both versions must be those of the machine that starts the job.
ARG PYTHON=3.11
ARG BEAM=2.79.0
FROM apache/beam_python${PYTHON}_sdk:${BEAM}
ARG BEAM

COPY . /tmp/keybeam
RUN pip install --no-cache-dir "/tmp/keybeam[gcp,opensearch]" "apache-beam==${BEAM}" \
    && rm -r /tmp/keybeam

# Numba compiles the engine's kernels on first use, and keeps them for the next.
RUN echo "Heat pumps work well in cold climates." | keybeam extract

FROM python:3.14.8-slim-bookworm

ENV PYTHONUNBUFFERED=1 TARAZA_HOME=/var/lib/taraza HF_HOME=/var/lib/models

# PyPI's PyTorch brings several GB of CUDA. For a GPU, build with --build-arg TORCH_INDEX=https://pypi.org/simple.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu

RUN --mount=type=bind,target=/source,rw \
    pip install --no-cache-dir --constraint /source/constraints.txt --no-deps --index-url "$TORCH_INDEX" torch \
    && pip install --no-cache-dir --constraint /source/constraints.txt '/source[neural]' \
    && useradd --uid 10001 --no-create-home --home-dir "$TARAZA_HOME" taraza \
    && install --directory --owner taraza --mode 700 "$TARAZA_HOME" "$HF_HOME"

USER 10001
WORKDIR $TARAZA_HOME
EXPOSE 8000
CMD ["taraza", "serve", "--host", "0.0.0.0"]

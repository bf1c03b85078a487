# A public server: guests get the recordings, and may paste a key of their own. See docs/hosting.md.
FROM python:3.12-slim

# Hugging Face Spaces runs a container as user 1000.
RUN useradd --create-home --uid 1000 lab
COPY requirements.txt constraints.txt /tmp/
# The tested versions, or others where this processor has no wheel of one.
RUN pip install --no-cache-dir uv \
    && install="uv pip install --system --no-cache --compile-bytecode -r /tmp/requirements.txt" \
    && ($install --constraints /tmp/constraints.txt || $install)

USER lab
WORKDIR /home/lab/app
ENV RAG_LAB_PUBLIC=1 RAG_LAB_HOME=/home/lab/data
COPY --chown=lab . .
# Guests cannot start a download, so what the search needs is fetched now.
RUN python launch.py doctor --prepare

EXPOSE 7860
HEALTHCHECK CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:7860/_stcore/health')"]
CMD ["python", "launch.py", "serve", "--public", "--port", "7860"]

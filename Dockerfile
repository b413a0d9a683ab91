FROM python:3.13-slim

COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements.txt '/source[affinity,s3]' \
    && rm -r /source \
    && useradd --uid 1000 --create-home fairchair \
    && install -d -o fairchair -m 700 /data

USER 1000
ENV FAIRCHAIR_DATA=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
CMD ["fairchair", "serve", "--host", "0.0.0.0"]

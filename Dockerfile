FROM python:3.13-slim

COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements.txt /source \
    && rm -r /source \
    && useradd --create-home fairchair

USER fairchair
EXPOSE 8000
CMD ["fairchair", "serve", "--host", "0.0.0.0"]

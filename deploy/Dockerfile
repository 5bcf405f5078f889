# From the repository's root: docker build -f deploy/Dockerfile -t darkcosmos .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go run ./internal/page/build
RUN CGO_ENABLED=0 go build -trimpath -ldflags=-s -o /darkcosmos-cli ./cmd/darkcosmos-cli && mkdir -p /empty/darkcosmos

FROM scratch
# The certificates are for a PostgreSQL server with TLS.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /darkcosmos-cli /usr/local/bin/
COPY --from=build --chown=65532:65532 /empty /data
USER 65532:65532
# This makes /data/darkcosmos the data folder of every command, also under docker exec.
ENV XDG_CONFIG_HOME=/data PATH=/usr/local/bin
VOLUME /data
EXPOSE 7777/udp 7777/tcp
ENTRYPOINT ["darkcosmos-cli"]
CMD ["serve"]

FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    cargo build --release --locked && cp target/release/firesteel /firesteel

# The packs and the time zones are inside the binary, so it needs only libc.
FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /firesteel /usr/local/bin/firesteel
USER 65532:65532
ENTRYPOINT ["/usr/local/bin/firesteel"]
CMD ["run"]

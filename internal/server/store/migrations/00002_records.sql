-- +goose Up
-- A pilot's feats and best results, as profile.Records.Encode writes them.
CREATE TABLE records (
    pilot_id BIGINT PRIMARY KEY REFERENCES pilots (id) ON DELETE CASCADE,
    records  BYTEA NOT NULL
);
